import { acp } from '@agent-loop/acp';
import { findAdapter, parseConfig } from '@agent-loop/core/internal';
import { kiro } from '@agent-loop/kiro';
import { installedAdapters } from '@agent-loop/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { APPROVED, createProject, IMPLEMENTED } from '../run/project.ts';
import { until } from '../support/until.ts';
import { acpAgent, openLaunch } from './launching.ts';

const failed = (problem: RegExp) => ({ kind: 'failed', problem: expect.stringMatching(problem) });
const error = (code: number, message: string, data?: object) => ({ error: { code, message, data } });

test('an ACP agent takes an issue to MERGE_READY', async () => {
  const world = await createProject();
  const agent = acpAgent(
    { task: 'implement', print: 'A banner', write: 'greet.txt', result: IMPLEMENTED },
    { task: 'review', result: APPROVED },
    { update: { sessionUpdate: 'usage_update', used: 5, size: 9, cost: { amount: 0.25, currency: 'USD' } } },
  );
  const { stdout, stderr, exitCode } = await world.cli([
    'run',
    '--until-idle',
    '--interval',
    '0.1',
    '--agent',
    agent,
  ]);
  expect([exitCode, stdout], stderr).toEqual([0, expect.stringMatching(/^MERGE_READY #2 /m)]);
  expect(stdout + stderr).toContain('$0.25 (estimate), 100 tokens');
  expect(world.repo.file('greet.txt', 2)).toBe('written\n');
});

test.each([
  ['dies', acpAgent({ print: 'out of memory', exit: 3 }), failed(/exited with 3.*out of memory/)],
  ['is no ACP agent', 'acp:echo Usage: tool FILE', failed(/exited with 0.*Usage: tool FILE/)],
  [
    'prints nonsense without end',
    'acp:while :; do echo la; done',
    failed(/does not speak ACP; it printed: la/),
  ],
  [
    'speaks another version',
    acpAgent({ on: 'initialize', reply: { result: { protocolVersion: 7 } } }),
    failed(/version 1 of ACP/),
  ],
  ['opens no session', acpAgent({ on: 'session/new', reply: { result: null } }), failed(/no sessionId/)],
  ['answers with nonsense', acpAgent({ answer: { result: 42 } }), failed(/no stopReason/)],
  [
    'declines',
    acpAgent({ say: 'I will not.', answer: { result: { stopReason: 'refusal' } } }),
    failed(/with refusal.*I will not/),
  ],
  [
    'breaks',
    acpAgent({ answer: error(-32603, 'Internal error', { details: 'no shell' }) }),
    failed(/-32603.*no shell/),
  ],
  ['is signed out', acpAgent({ on: 'session/new', reply: error(-32000, 'No.') }), { kind: 'login' }],
  [
    'is limited',
    acpAgent({ answer: error(-32603, 'Internal error', { errorKind: 'rate_limit' }) }),
    { kind: 'usage-limit' },
  ],
  ['gives the status as its code', acpAgent({ answer: error(503, 'Later.') }), { kind: 'outage' }],
  [
    'tells of its limit as an ordinary end',
    acpAgent({ say: 'Usage limit reached, ' }, { say: 'try again in 2 hours.' }),
    { kind: 'usage-limit', resetsAt: expect.any(Number) },
  ],
])('an ACP agent that %s ends its turn with the cause', async (_, agent, ending) => {
  const { agents, brief } = await openLaunch({ agent });
  expect((await agents.launch(brief)).ending).toMatchObject(ending);
});

test('an ACP agent that hangs is ended at turn-timeout', async () => {
  const { agents, brief } = await openLaunch({ agent: acpAgent({ hang: true }) }, { turnTimeoutMs: 500 });
  expect((await agents.launch(brief)).ending).toMatchObject(failed(/timed out/));
});

test('an ACP agent that never answers at its start is given up after a minute', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const silence = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  const told = acp.converse({}, { lines: silence, send: () => void vi.advanceTimersByTimeAsync(60_000) });
  expect((await told).failure).toMatchObject({ detail: 'it opened no ACP session within 60 s' });
});

test('an ACP agent that is interrupted is told so first', async () => {
  const { agents, brief, transcript } = await openLaunch({ agent: acpAgent({ say: 'Working', hang: true }) });
  const launch = agents.launch(brief);
  await until(async () => (await transcript()).includes('Working'));
  agents.interrupt(brief);
  expect((await launch).ending).toEqual({ kind: 'interrupted' });
  expect(await transcript()).toContain('words: cancelled');
});

test('an ACP agent is permitted the allowed commands and its own files, once each', async () => {
  const run = (command: unknown) => ({ ask: { kind: 'execute', rawInput: { command } } });
  const edit = (path: string) => ({ ask: { kind: 'edit', locations: [{ path }] } });
  const agent = acpAgent(
    ...[run('make check V=1'), run(['bash', '-lc', 'git diff']), edit('src/a.js')],
    { result: {} },
    ...[run('make check && touch x'), edit('../outside'), edit('.git/config'), { ask: { kind: 'fetch' } }],
  );
  const { agents, brief, transcript } = await openLaunch({ agent }, { allowCommands: ['make check'] });
  const { refusedCommands } = await agents.launch(brief);
  expect(refusedCommands).toEqual(['make check && touch x', 'edit ../outside', 'edit .git/config', 'A tool']);
  expect((await transcript()).match(/\w+_once/g)).toEqual([
    ...Array(3).fill('allow_once'),
    ...Array(4).fill('reject_once'),
  ]);
});

test("on a contributor's change an ACP agent is refused even the allowed commands, and Kiro trusts no shell", async () => {
  const agent = acpAgent(
    { ask: { kind: 'execute', rawInput: { command: 'make check' } } },
    { ask: { kind: 'edit', locations: [{ path: 'test/a.js' }] } },
    { result: {} },
  );
  const { agents, brief } = await openLaunch({ agent }, { allowCommands: ['make check'] });
  expect((await agents.launch({ ...brief, withoutShell: true })).refusedCommands).toEqual(['make check']);
  expect(kiro.command({ withoutShell: true }).args).toContain('--trust-tools=fs_read,fs_write');
});

test('a model that an ACP agent does not offer stops the run', async () => {
  const configOptions = [{ id: 'm', category: 'model', options: [{ value: 'small', name: 'Small' }] }];
  const agent = acpAgent({ on: 'session/new', reply: { result: { sessionId: 'one', configOptions } } });
  const { agents, brief } = await openLaunch(
    { agent },
    { models: { executor: { model: 'huge', effort: null } } },
  );
  expect((await agents.launch(brief)).ending).toEqual({
    kind: 'login',
    fix: expect.stringMatching(/no model huge.*small/),
  });
});

test('ACP agents are named by a command or a short name, and never chosen unasked', async () => {
  const { config } = parseConfig('## Agent loop\nagents: executor=ACP:My-Agent --acp, reviewer=OpenCode');
  expect(findAdapter([acp], config.agents.executor).commandLine).toBe('My-Agent --acp');
  expect(findAdapter([acp], config.agents.reviewer).executable).toBe('opencode');
  expect(await installedAdapters([acp], process.env)).toEqual([]);
  await expect(openLaunch({ agent: 'acp:' })).rejects.toThrow('is empty');
  await expect(openLaunch({ agent: 'acp:no-such-agent --acp' })).rejects.toThrow(
    '`no-such-agent` was not found',
  );
});
