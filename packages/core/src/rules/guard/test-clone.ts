import type { GuardFacts } from './facts.ts';
import { judgeHookCall } from './judge.ts';

export interface TestClone {
  cwd?: string;
  branch?: string | null;
  defaultBranches?: string[];
  config?: Record<string, string>;
  files?: Record<string, string>;
}

/** A machine with a role clone at `/clone`, on the branch `topic`, and a plain one at `/plain`, on `main`. */
export function testFacts(clone: TestClone = {}): GuardFacts {
  const { cwd = '/clone', branch = 'topic', defaultBranches = ['main'], config = {}, files = {} } = clone;
  const topOf = (folder: string): string => `/${folder.split('/')[1]}`;
  return {
    workingFolder: cwd,
    home: '/clone/home',
    roleCloneOf: (folder) => (topOf(folder) === '/clone' ? '/clone' : null),
    exists: (path) => ['/clone', '/clone/src', '/plain'].includes(path) || path in files,
    readFile: (path) => files[path] ?? null,
    repositoryAt: (folder) => ({
      id: topOf(folder),
      defaultBranches: () => defaultBranches,
      currentBranch: () => (topOf(folder) === '/clone' ? branch : 'main'),
      previousBranch: () => 'main',
      config: (key) => config[key]?.split('\n') ?? [],
    }),
  };
}

export function verdictOn(command: string, clone: TestClone = {}): string {
  const call = { session_id: 'one', tool_name: 'Bash', tool_input: { command } };
  return judgeHookCall(JSON.stringify(call), testFacts(clone)) ?? 'allowed';
}

/** One command a line. `⏎` is a line break inside a command. */
export function table(text: TemplateStringsArray): string[] {
  return text.raw
    .join('')
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('\\`', '`').replaceAll('\\${', '${'))
    .filter(Boolean);
}
