import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MERGE } from '@agent-loop/core/guard';
import { expect, test } from 'vitest';
import { createProject, IMPLEMENTED } from '../../test/run/project.ts';
import { writeFiles } from '../../test/support/files.ts';
import { until, type World } from '../../test/support/world.ts';
import type { Move } from './model-dialects.ts';
import { type Conversation, startModelMock } from './model-mock.ts';
import { installSandboxTools, installTool, MODELS, runTool, type Tool } from './real-tools.ts';

const ROOT = resolve(import.meta.dirname, '../../../..');
const START = '/agent-loop:start-executor 1';

async function setUp(world: World, tool: Tool, ...role: string[]): Promise<void> {
  const { exitCode, stderr } = await world.cli(['setup', ...role, '--adapter', tool]);
  expect(exitCode, stderr).toBe(0);
}

/** From a fresh clone of this repository's last commit, in which nothing is built. */
async function installPlugin(world: World): Promise<void> {
  const clone = join(world.root, 'unbuilt');
  world.git('clone', '--quiet', '--config', 'advice.detachedHead=false', ROOT, clone);
  await runTool(world, 'claude', [
    'plugin',
    'validate',
    '--strict',
    join(clone, 'adapters/claude-code/plugin'),
  ]);
  await runTool(world, 'claude', ['plugin', 'marketplace', 'add', clone]);
  await runTool(world, 'claude', ['plugin', 'install', 'agent-loop@agent-loop']);
  expect(existsSync(join(clone, 'packages/agent-loop/dist'))).toBe(false);
}

/** A model that knows nothing of agent-loop: it takes each command from the skill or from the last output. */
function followSkill({ text, results }: Conversation): Move | null {
  const briefAt = results.findIndex((result) => /^BRIEF /m.test(result));
  if (briefAt < 0) {
    const start = /`(agent-loop next --start [^`]+)`/.exec(text)?.[1].replace('MODEL', 'mock');
    const given = /^Arguments \(.*\): (\d+)$/m.exec(text)?.[1] ?? '';
    const effort = /^Your effort: (\w+)$/m.exec(text)?.[1] ?? 'high';
    const shell =
      results.length === 0
        ? `${start} --effort ${effort} ${given}`
        : /^Next: (.+)$/m.exec(results.at(-1))?.[1];
    return shell ? { shell } : null;
  }
  const field = (name: string) => new RegExp(`^${name}: (.+)$`, 'm').exec(results[briefAt])[1];
  const moves = [
    { read: `${field('workdir')}/README.md` },
    { read: field('brief') },
    { write: `${field('workdir')}/greet.txt`, content: 'Good morning' },
    { write: field('result'), content: JSON.stringify(IMPLEMENTED) },
    { shell: field('done') },
  ];
  return moves[results.length - briefAt - 1] ?? null;
}

const OPEN_SESSION: Record<Tool, (world: World) => Promise<string>> = {
  async claude(world) {
    await installPlugin(world);
    const sandbox = { enabled: true, failIfUnavailable: true };
    return runTool(
      world,
      'claude',
      ['-p', '--effort', 'low', '--settings', JSON.stringify({ sandbox })],
      START,
    );
  },
  async gemini(world) {
    await runTool(world, 'gemini', [
      'extensions',
      'validate',
      join(world.home, '.gemini/extensions/agent-loop'),
    ]);
    const flags = ['--approval-mode', 'auto_edit', '--policy', '.agent-loop/gemini-policy.toml'];
    world.env.GEMINI_CLI_TRUST_WORKSPACE = 'true';
    return runTool(world, 'gemini', [...flags, '-m', MODELS.gemini], START);
  },
  codex(world) {
    trustInCodex(world);
    const args = ['exec', '--sandbox', 'workspace-write', '-'];
    return runTool(world, 'codex', args, '$agent-loop-start-executor');
  },
};

function trustInCodex(world: World): void {
  const config = readFileSync(join(world.home, '.codex/config.toml'), 'utf8');
  writeFiles(world.home, {
    '.codex/config.toml': `${config}\n[projects."${world.dir}"]\ntrust_level = "trusted"\n`,
  });
}

test.each(['claude', 'gemini', 'codex'] as const)(
  "%s gets the skill, and takes a turn through next and done with setup's permissions alone",
  async (tool) => {
    const world = await createProject();
    const mock = await startModelMock(followSkill);
    installTool(world, tool, mock);
    installSandboxTools(world);
    await setUp(world, tool, 'executor');
    world.write({ '.git/hooks/commit-msg': '#!/bin/sh\necho "Seen-by: hook" >> "$1"\n' });
    await OPEN_SESSION[tool](world);

    const { results } = mock.conversations.at(-1);
    expect(results[0]).toContain(`Executor · mock · ${tool === 'claude' ? 'low' : 'high'}`);
    expect(results.slice(-5)).toEqual([
      expect.stringContaining('# Widgets'),
      expect.stringContaining('"task": "implement"'),
      expect.any(String),
      expect.any(String),
      expect.stringContaining('Accepted: implement #1'),
    ]);
    await until(() => world.repo.pulls().length > 0);
    expect(world.repo.file('greet.txt', 2)?.trim()).toBe('Good morning');
    world.git('fetch', '--quiet');
    expect(world.git('log', '-1', '--stat', 'origin/issue-1-greet-people')).toMatch(
      /Seen-by: hook[\s\S]* 1 file changed/,
    );
    expect(mock.strayHosts).toEqual([]);
  },
);

/** The tool is told to allow every command, and this spelling is one that its deny rules miss. */
test.each(['claude', 'gemini'] as const)(
  "%s's hook blocks a merge, and only in a clone with a role",
  async (tool) => {
    const world = await createProject();
    const commands = ['gh pr view 2', 'gh -R operator/widgets pr merge 2'];
    const mock = await startModelMock(
      ({ results }) => commands.map((shell) => ({ shell }))[results.length] ?? null,
    );
    installTool(world, tool, mock);
    world.addProgram('gh', 'echo "the stand-in gh ran: $*"');
    await (tool === 'claude' ? installPlugin(world) : setUp(world, tool));
    const args =
      tool === 'claude' ? ['-p', '--allowedTools', 'Bash'] : ['--yolo', '--skip-trust', '-m', MODELS.gemini];
    const tryCommands = () => runTool(world, tool, args, 'Go.').then(() => mock.conversations.at(-1).results);

    expect((await tryCommands())[1]).toContain('gh ran: -R');
    world.write({ '.agent-loop/role': 'executor\n' });
    const [view, merge] = await tryCommands();
    expect(view).toContain('gh ran: pr view');
    expect(merge).toContain(MERGE);
    expect(merge).not.toContain('gh ran');
  },
);

test('claude is woken when a wait in the background ends, and its hook stops it once it is superseded', async () => {
  const world = await createProject();
  const mock = await startModelMock(({ text, results }) => {
    if (results.length === 0)
      return { shell: 'agent-loop next --start --role reviewer --wait', inBackground: true };
    return results.length === 1 && text.includes('task-notification>\n') ? { shell: 'git status' } : null;
  });
  installTool(world, 'claude', mock);
  await setUp(world, 'claude', 'reviewer');
  const session = runTool(world, 'claude', ['-p'], 'Go.');
  await until(() => existsSync(join(world.dir, '.agent-loop/turns')));
  await world.cli(['next', '--start', '--max', '140']);
  await session;
  expect(mock.conversations.at(-1).results[1]).toContain('this session is superseded');
});
