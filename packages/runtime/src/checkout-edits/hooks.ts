import { join } from 'node:path';
import { OutsideCallError, tail, terminalText, UsageError } from '@agent-loop/core/internal';
import { runContained } from '../contain/run-contained.ts';
import { git } from '../git/git.ts';
import type { Environment } from '../processes/run-process.ts';
import { type CheckoutEditsOptions, unprivileged } from './local-git.ts';

const MAX_HOOK_OUTPUT = 8000;

/** Resolves to null when the hook passes or there is none, else to what it said. */
type RunHook = (call: [name: string, ...args: string[]], variables?: Environment) => Promise<string | null>;

/** `scratch` holds the index and the message that they work on. */
export async function openHooks(
  options: CheckoutEditsOptions,
  scratch: string,
  timeoutMs: number,
): Promise<RunHook> {
  const { cwd, env, signal } = unprivileged(options);
  // Asked here, since the config that names the hooks may be hidden in the sandbox.
  const question = ['rev-parse', '--path-format=absolute', '--git-path', 'hooks', '--git-path', 'objects'];
  const [hooks = '', objects = ''] = (await git(question, { cwd, env, signal })).split('\n');
  // A hook that stages a file writes an object.
  const access = { read: [hooks, join(objects, 'info')], write: [scratch, objects] };

  return async ([name, ...args], variables) => {
    const request = {
      command: 'git',
      args: ['-c', `core.hooksPath=${hooks}`, 'hook', 'run', '--ignore-missing', name, '--', ...args],
      cwd,
      env: { ...env, ...variables },
      signal,
      timeoutMs,
    };
    const result = await runContained(options.sandbox ?? null, request, access);
    if (result.ending === 'aborted') throw new OutsideCallError('a hook was interrupted', 'transient');
    if (result.exitCode === 0) return null;
    if (result.stderr.includes("'hook' is not a git command")) {
      throw new UsageError('this git is too old to run hooks for us: install git 2.39 or later');
    }
    const verb = result.ending === 'timed-out' ? 'passed its deadline' : 'refused';
    return `The ${name} hook ${verb}:\n${tail(terminalText(result.output), MAX_HOOK_OUTPUT)}`;
  };
}
