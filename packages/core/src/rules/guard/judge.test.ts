import { expect, test } from 'vitest';
import { judgeHookCall } from './judge.ts';
import { MERGE } from './refusals.ts';
import { testFacts, verdictOn } from './test-clone.ts';

const command = 'gh pr merge 1';
const judge = (call: object, clone = {}) =>
  judgeHookCall(JSON.stringify(call), testFacts({ cwd: '/', ...clone }));

test.each([
  ['Claude Code', { cwd: '/clone', tool_name: 'Bash', tool_input: { command } }],
  ["Claude Code's monitor", { cwd: '/clone/src', tool_name: 'Monitor', tool_input: { command } }],
  ['Gemini CLI', { cwd: '/', tool_name: 'run_shell_command', tool_input: { command, dir_path: 'clone' } }],
  ['Codex', { cwd: '/plain', tool_name: 'exec_command', tool_input: { cmd: command, workdir: '/clone' } }],
  [
    'Codex, in words',
    { cwd: '/clone', tool_name: 'shell', tool_input: { command: ['bash', '-lc', command] } },
  ],
  ['Kiro', { cwd: '/', tool_name: 'execute_bash', tool_input: { command, working_dir: '/clone' } }],
])('understands %s', (_tool, call) => {
  expect(judge(call)).toBe(MERGE);
});

test('leaves other tools alone', () => {
  expect(judge({ cwd: '/clone', tool_name: 'Write', tool_input: { content: command } })).toBeNull();
  expect(judge({ cwd: '/clone', tool_name: 'apply_patch', tool_input: { command: "+it's (" } })).toBeNull();
});

test.each([
  '',
  '{',
  'null',
  '[]',
  '{"tool_name":"Bash"}',
  '{"tool_name":"shell","tool_input":{"command":1}}',
])('refuses the input %j only in a clone with a role', (json) => {
  expect(judgeHookCall(json, testFacts())).toContain("cannot read the hook's input");
  expect(judgeHookCall(json, testFacts({ cwd: '/plain' }))).toBeNull();
});

const withSession = (owner: string | null, superseded: string[]) => ({
  files: { '/clone/.agent-loop/session': JSON.stringify({ owner: owner && { id: owner }, superseded }) },
});

test('refuses every tool of a superseded session, and names the new one', () => {
  const clone = withSession('two', ['one']);
  expect(verdictOn('ls', clone)).toContain('session two took over');
  expect(verdictOn('agent-loop done result.json', clone)).toContain('superseded');
  expect(verdictOn('agent-loop next; ls', clone)).toContain('superseded');
  expect(verdictOn('ls', withSession(null, ['one']))).toContain('superseded');
  expect(judge({ cwd: '/clone', session_id: 'one', tool_name: 'Edit' }, clone)).toContain('superseded');
});

test('lets a superseded session start again, and other sessions work', () => {
  expect(verdictOn('agent-loop session --start one', withSession('two', ['one']))).toBe('allowed');
  expect(verdictOn('ls', withSession('one', ['one']))).toBe('allowed');
  expect(verdictOn('ls', withSession('two', ['zero']))).toBe('allowed');
});

test('names a damaged session file', () => {
  const files = { '/clone/.agent-loop/session': '{' };
  expect(verdictOn('ls', { files })).toContain('cannot read .agent-loop/session');
});
