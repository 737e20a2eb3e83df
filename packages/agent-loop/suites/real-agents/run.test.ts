import { expect, test } from 'vitest';
import { APPROVED, createProject, IMPLEMENTED } from '../../test/run/project.ts';
import { type Conversation, startModelMock } from './model-mock.ts';
import { installSandboxTools, installTool, MODELS } from './real-tools.ts';

/** A model that implements or reviews, whichever its prompt asks for. */
function takeTurn({ text, results }: Conversation) {
  const [workdir, resultFile] = ['Working folder', 'Result file'].map(
    (name) => new RegExp(`^${name}: (.+)$`, 'm').exec(text)[1],
  );
  const isReview = text.includes('# agent-loop: review');
  const moves = [
    isReview ? { read: `${workdir}/greet.txt` } : { write: `${workdir}/greet.txt`, content: 'Good morning' },
    { shell: 'sh gate.sh' },
    { write: resultFile, content: JSON.stringify(isReview ? APPROVED : IMPLEMENTED) },
  ];
  return moves[results.length] ?? null;
}

test.each(['claude', 'gemini', 'codex'] as const)(
  '%s implements an issue and reviews it through run',
  async (tool) => {
    const world = await createProject({
      config: { 'quality-gates': 'sh gate.sh', models: MODELS[tool] },
      files: { 'gate.sh': 'echo "gate-ran token:$GH_TOKEN."' },
    });
    const mock = await startModelMock(takeTurn);
    installTool(world, tool, mock);
    installSandboxTools(world);

    const { stdout, stderr, exitCode } = await world.cli(['run', '--until-idle', '--agent', tool]);
    expect([exitCode, stdout], stderr).toEqual([0, expect.stringMatching(/^MERGE_READY #2 /m)]);
    expect(world.repo.file('greet.txt', 2)?.trim()).toBe('Good morning');
    expect(world.git('ls-remote', 'origin', 'main')).toContain(world.git('rev-parse', 'HEAD'));
    world.git('fetch', '--quiet');
    expect(world.git('diff', '--name-only', 'HEAD', 'origin/issue-1-greet-people')).toBe('greet.txt');
    expect(mock.conversations.at(-1)?.results.slice(0, 2)).toEqual([
      expect.stringContaining('Good morning'),
      expect.stringContaining('gate-ran token:.'),
    ]);
    expect(mock.strayHosts).toEqual([]);
  },
);
