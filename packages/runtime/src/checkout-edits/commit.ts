import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type EditsCommitOutcome,
  type EditsCommitRequest,
  OutsideCallError,
  tail,
  terminalText,
  UsageError,
} from '@agent-loop/core/internal';
import { gitFailure } from '../git/failures.ts';
import { tryGit } from '../git/git.ts';
import { signedOff } from '../git/sign-off.ts';
import { type Environment, runProcess } from '../processes/run-process.ts';
import { type CheckoutEditsOptions, INERT, inertGit, stage, unprivileged, withStaged } from './local-git.ts';
import { readSetup } from './state.ts';

const MAX_HOOK_OUTPUT = 8000;

/** Hooks run the agent's code, and signing needs the user's keys, so the two never share a process. */
export function commitEdits(
  options: CheckoutEditsOptions,
  request: EditsCommitRequest,
): Promise<EditsCommitOutcome> {
  const { paths, expected, timeoutMs } = request;
  const headNow = (): Promise<string> => inertGit(options, ['rev-parse', 'HEAD']);
  const isAsExpected = async (): Promise<boolean> =>
    (await readSetup(options)) === expected.setup && (await headNow()) === expected.head;

  return withStaged(options, paths, async (variables, folder) => {
    const messageFile = join(folder, 'COMMIT_EDITMSG');
    if (!(await isAsExpected())) return { kind: 'changed' };
    const message = `${request.message}\n`;
    await writeFile(messageFile, request.signOff ? await signedOff(message, unprivileged(options)) : message);
    const restage = async (): Promise<string> => {
      await stage(options, paths, variables);
      return inertGit(options, ['write-tree'], { variables });
    };
    const preCommit = (): Promise<string | null> => runHook(options, ['pre-commit'], timeoutMs, variables);
    const before = await restage();
    const first = await preCommit();
    // A formatter mends the files, and then fails to say that it has.
    const hasFormatted = first !== null && (await isAsExpected()) && (await restage()) !== before;
    const refusal =
      (hasFormatted ? await preCommit() : first) ??
      (await runHook(options, ['prepare-commit-msg', messageFile, 'message'], timeoutMs, variables)) ??
      (await runHook(options, ['commit-msg', messageFile], timeoutMs, variables));
    if (refusal !== null) return { kind: 'refused', output: refusal };
    if (!(await isAsExpected())) return { kind: 'changed' };

    await stage(options, paths);
    await commitAsUser(options, request, messageFile);
    const head = await headNow();
    // As in git, its exit code changes nothing.
    await runHook(options, ['post-commit'], timeoutMs);
    return { kind: 'committed', head };
  });
}

async function commitAsUser(
  { checkout, env }: CheckoutEditsOptions,
  { paths, timeoutMs }: EditsCommitRequest,
  messageFile: string,
): Promise<void> {
  const args = [...INERT, 'commit', '--quiet', '--only', '--file', messageFile, '--', ...paths];
  const result = await tryGit(args, { cwd: checkout.root, env, timeoutMs });
  if (result.exitCode === 0) return;
  const { message } = gitFailure(args, result, env);
  const fix = /sign|gpg|key/i.test(result.stderr) ? 'unlock your signing key' : 'make `git commit` work here';
  throw new OutsideCallError(`${message}; ${fix}, then run greploop again to commit the fixes`, 'refused');
}

/** Null when the hook passes or there is none, else what it said. */
async function runHook(
  options: CheckoutEditsOptions,
  [name, ...args]: [string, ...string[]],
  timeoutMs: number,
  variables: Environment = {},
): Promise<string | null> {
  const { cwd, env, signal } = unprivileged(options);
  const result = await runProcess({
    command: 'git',
    args: ['hook', 'run', '--ignore-missing', name, '--', ...args],
    cwd,
    env: { ...env, ...variables },
    signal,
    timeoutMs,
  });
  if (result.ending === 'aborted') throw new OutsideCallError('a hook was interrupted', 'transient');
  if (result.exitCode === 0) return null;
  if (result.stderr.includes("'hook' is not a git command")) {
    throw new UsageError('this git is too old to run hooks for us: install git 2.39 or later');
  }
  const verb = result.ending === 'timed-out' ? 'passed its deadline' : 'refused';
  return `The ${name} hook ${verb}:\n${tail(terminalText(result.output), MAX_HOOK_OUTPUT)}`;
}
