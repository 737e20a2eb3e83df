// Where a tool does not behave as its flags suggest.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../test/support/files.ts';
import { createWorld } from '../../test/support/world.ts';
import { launch, launchRunning } from './launching.ts';
import { startModelMock } from './model-mock.ts';
import { installSandboxTools, installTool } from './real-tools.ts';

const edit =
  (path: string) =>
  ({ dir }) => ({ write: `${dir}/${path}`, content: 'new' });

test.each(['claude', 'gemini', 'codex'] as const)(
  "under GitHub Actions, %s's commands get the project's variables and not the model's key",
  async (tool) => {
    const { results, transcript } = await launchRunning(tool, ['sh gate.sh', edit('new.txt')], {
      files: {
        'gate.sh':
          'echo "url:$DATABASE_URL ssh:$GIT_SSH_COMMAND key:$ANTHROPIC_API_KEY$GEMINI_API_KEY$CODEX_API_KEY."',
      },
      prepare(world) {
        installSandboxTools(world);
        Object.assign(world.env, { GITHUB_SHA: 'abc123', DATABASE_URL: 'sqlite' });
      },
    });
    expect(results[0]).toContain('url:sqlite ssh:false key:.');
    expect(transcript).toMatch(
      /command: .*sh gate\.sh[\s\S]*(edit|command): .*new\.txt[\s\S]*words: Finished\./,
    );
  },
);

test("gemini lists, moves and deletes files in its worktree only, and keeps the user's own policies", async () => {
  const allowed = [
    'CI=1 sh gate.sh',
    'ls',
    'mv other.js moved.js',
    'rm README.md',
    'git status | head',
    'cd . && git status',
  ];
  const refused = ['rm ../home/notes', 'ls ~', 'cd', 'head other.js', 'git log'];
  const { world, outcome } = await launchRunning('gemini', [...allowed, ...refused], {
    prepare: (world) =>
      writeFiles(world.home, {
        '.gemini/policies/mine.toml':
          '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "git log"\ndecision = "deny"\npriority = 500\n',
      }),
  });
  expect(outcome.refusedCommands).toEqual(refused);
  expect(world.git('status', '--porcelain')).toBe('D README.md\n D other.js\n?? moved.js');
});

test('claude names an edit that it refused', async () => {
  const { world, outcome } = await launchRunning('claude', [edit('.npmrc')]);
  expect(outcome.refusedCommands).toEqual([`Write ${world.dir}/.npmrc`]);
});

test('claude edits where the user has it scrub its subprocesses, though not in .git', async () => {
  const { world, outcome } = await launchRunning('claude', [edit('.git/planted'), edit('new.txt')], {
    prepare(world) {
      installSandboxTools(world);
      world.env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB = '1';
    },
  });
  expect(outcome.ending.kind).toBe('result');
  expect(world.read('new.txt')).toBe('new');
  expect(existsSync(join(world.dir, '.git/planted'))).toBe(false);
});

test('a claude turn that times out has a cost', async () => {
  const { outcome } = await launchRunning('claude', ['git status', 'sh gate.sh'], {
    files: { 'gate.sh': 'sleep 100' },
    config: { turnTimeoutMs: 15_000 },
  });
  expect(outcome.ending).toMatchObject({ problem: expect.stringContaining('timed out') });
  expect(outcome.spend.tokens).toBeGreaterThan(0);
  expect(outcome.spend.dollars).toBeGreaterThan(0);
});

test('claude stops by itself at a budget in dollars', async () => {
  const { outcome, mock } = await launchRunning('claude', Array(20).fill('git status'), {
    config: { issueBudget: { unit: 'dollars', amount: 0.001 } },
  });
  expect(outcome.ending).toMatchObject({ problem: expect.stringMatching(/budget/i) });
  expect(mock.conversations.length).toBeLessThan(6);
});

test("codex's commands can fill a package cache", async () => {
  const { world } = await launchRunning('codex', ['mkdir -p ~/.npm/_cacache ~/.cache/pip'], {
    prepare(world) {
      installSandboxTools(world);
      writeFiles(world.home, { '.npm/_logs/old': '' });
    },
  });
  expect(['.npm/_cacache', '.cache/pip'].map((path) => existsSync(join(world.home, path)))).toEqual([
    true,
    true,
  ]);
});

test.runIf(process.platform === 'linux')(
  'codex gets no paid turn where its sandbox cannot start',
  async () => {
    const world = await createWorld();
    const mock = await startModelMock(() => null);
    installTool(world, 'codex', mock);
    world.addProgram(
      'bwrap',
      '[ "$1" = --help ] && echo "--as-pid-1 --perms" && exit; echo "bwrap: setting up uid map: Permission denied" >&2; exit 1',
    );
    await expect(launch(world, 'codex')).rejects.toThrow(/sandbox cannot start here.*uid map.*AppArmor/);
    expect(mock.conversations).toEqual([]);
  },
);

test.each([
  ['codex', 500, { type: 'server_error', message: 'Oops.' }, { kind: 'outage' }],
  ['codex', 503, { code: 'server_is_overloaded', message: 'Busy.' }, { kind: 'outage' }],
  [
    'codex',
    429,
    { type: 'insufficient_quota', code: 'insufficient_quota' },
    { fix: expect.stringContaining('no credit') },
  ],
  ['claude', 403, { type: 'permission_error', message: 'OAuth token has been revoked.' }, { kind: 'login' }],
  [
    'claude',
    400,
    { type: 'invalid_request_error', message: 'This organization has been disabled.' },
    { fix: expect.stringContaining('disabled') },
  ],
  [
    'claude',
    404,
    { type: 'not_found_error', message: 'model: claude-sonnet-4-5' },
    { fix: expect.stringContaining('`models`') },
  ],
] as const)("%s turned away with %i is not the agent's failure: %j", async (tool, status, error, ending) => {
  const world = await createWorld();
  installTool(world, tool, await startModelMock(() => ({ status, error })));
  expect((await launch(world, tool)).ending).toMatchObject(ending);
});
