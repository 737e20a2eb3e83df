import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld } from '../../test/support/world.ts';
import { launch, launchRunning, RESULT } from './launching.ts';
import { startModelMock } from './model-mock.ts';
import { installSandboxTools, installTool, MODELS } from './real-tools.ts';

test.each(['claude', 'gemini'] as const)(
  '%s runs the gates, and names the command that it refused',
  async (tool) => {
    const { mock, outcome, results } = await launchRunning(tool, [
      'sh gate.sh && node -e "console.log(6*7)"',
      'node other.js',
    ]);

    expect(results[0]).toContain('gate-ran\n42');
    expect(results[1]).not.toContain('other-ran');
    expect(outcome).toMatchObject({
      ending: { kind: 'result', result: RESULT },
      refusedCommands: ['node other.js'],
      spend: { tokens: 440, isEstimate: false },
    });
    expect(mock.conversations[0].model).toBe(MODELS[tool]);
    expect(mock.strayHosts).toEqual([]);
  },
);

test.each(['claude', 'codex'] as const)(
  "%s's sandbox runs any command, and keeps its writes inside",
  async (tool) => {
    const commands = ['sh gate.sh', 'node other.js', `node -e "fs.writeFileSync('../outside', '')"`];
    const { world, mock, outcome, results } = await launchRunning(tool, commands, {
      prepare: installSandboxTools,
    });

    expect(results[0]).toContain('gate-ran');
    expect(results[1]).toContain('other-ran');
    expect(existsSync(join(world.dir, '../outside'))).toBe(false);
    expect(outcome).toMatchObject({ ending: { kind: 'result', result: RESULT }, spend: { tokens: 550 } });
    expect(world.git('status', '--porcelain')).toBe('');
    expect(mock.strayHosts).toEqual([]);
  },
);

test('claude still runs the gates where its sandbox is installed but cannot start', async () => {
  const { outcome, results } = await launchRunning('claude', ['sh gate.sh'], {
    prepare(world) {
      for (const name of ['bwrap', 'socat']) world.addProgram(name, 'echo "no permission" >&2; exit 1');
    },
  });
  expect(results[0]).toContain('gate-ran');
  expect(outcome.ending.kind).toBe('result');
});

describe.each(['claude', 'gemini', 'codex'] as const)('%s tells apart', (tool) => {
  test.each([
    [
      'usage-limit',
      429,
      { type: 'usage_limit_reached', message: 'You have exhausted your daily quota on this model.' },
    ],
    ['outage', 503, { type: 'api_error', message: 'Try later.' }],
    ['login', 401, { type: 'authentication_error', message: 'No.' }],
  ])('%s', async (kind, status, error) => {
    const world = await createWorld();
    installTool(world, tool, await startModelMock(() => ({ status, error: { ...error, code: status } })));
    expect((await launch(world, tool)).ending).toMatchObject({ kind });
  });
});

test("a Claude subscription's dollars are estimates, and its limit has a reset", async () => {
  const reset = Math.floor(Date.now() / 1000) + 3600;
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(reset),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  const limit = { status: 429, headers, error: { type: 'rate_limit_error', message: 'Limited.' } };
  const world = await createWorld();
  installTool(
    world,
    'claude',
    await startModelMock(({ results }) => (results.length ? limit : { shell: 'git status' })),
  );
  delete world.env.ANTHROPIC_API_KEY;
  world.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy';

  const { ending, spend } = await launch(world, 'claude');
  expect(ending).toEqual({ kind: 'usage-limit', resetsAt: reset * 1000 });
  expect(spend.isEstimate).toBe(true);
  expect(spend.dollars).toBeGreaterThan(0);
});
