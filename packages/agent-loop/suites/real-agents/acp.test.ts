import { describe, expect, test } from 'vitest';
import { createWorld } from '../../test/support/world.ts';
import { GEMINI_ACP, launch, launchRunning, RESULT } from './launching.ts';
import { startModelMock } from './model-mock.ts';
import { installTool } from './real-tools.ts';

describe.each([
  [GEMINI_ACP, 'gemini', 'gemini-2.5-pro'],
  ['opencode', 'opencode', 'coder'],
] as const)('%s', (agent, tool, wantedModel) => {
  test('edits, runs the allowed commands and no other, and reports its tokens', async () => {
    const edit = ({ dir }) => ({ write: `${dir}/new.txt`, content: 'new' });
    const { world, outcome, results, model, transcript } = await launchRunning(
      tool,
      [edit, 'sh gate.sh', 'node other.js'],
      { agent },
    );

    expect(outcome, transcript).toMatchObject({
      ending: { kind: 'result', result: RESULT },
      refusedCommands: ['node other.js'],
    });
    expect(outcome.spend.tokens).toBeGreaterThan(0);
    expect(world.read('new.txt').trim()).toBe('new');
    expect(results[1]).toContain('gate-ran');
    expect(results[2]).not.toContain('other-ran');
    expect(model).toBe(wantedModel);
    expect(transcript).toMatch(/edit: .*new\.txt[\s\S]*command: sh gate\.sh\n[\s\S]*words: Finished\./);
  });

  test('is known to be signed out', async () => {
    const world = await createWorld();
    const error = { type: 'authentication_error', message: 'Invalid API key.', code: 401 };
    installTool(world, tool, await startModelMock(() => ({ status: 401, error })));
    expect((await launch(world, tool, { agent })).ending).toMatchObject({ kind: 'login' });
  });
});
