import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type EditsCommitOutcome,
  type EditsCommitRequest,
  OutsideCallError,
} from '@agent-loop/core/internal';
import { gitFailure } from '../git/failures.ts';
import { tryGit } from '../git/git.ts';
import { signedOff } from '../git/sign-off.ts';
import { readPlainText } from '../workspace/repository-files.ts';
import { openHooks } from './hooks.ts';
import { type CheckoutEditsOptions, INERT, inertGit, stage, unprivileged, withStaged } from './local-git.ts';
import { readSetup } from './state.ts';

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
    const runHook = await openHooks(options, folder, timeoutMs);
    const preCommit = (): Promise<string | null> => runHook(['pre-commit'], variables);
    const before = await restage();
    const first = await preCommit();
    // A formatter mends the files, and then fails to say that it has.
    const hasFormatted = first !== null && (await isAsExpected()) && (await restage()) !== before;
    const refusal =
      (hasFormatted ? await preCommit() : first) ??
      (await runHook(['prepare-commit-msg', messageFile, 'message'], variables)) ??
      (await runHook(['commit-msg', messageFile], variables));
    if (refusal !== null) return { kind: 'refused', output: refusal };
    if (!(await isAsExpected())) return { kind: 'changed' };

    await stage(options, paths);
    await commitAsUser(options, request, (await readPlainText(messageFile)) ?? message);
    const head = await headNow();
    // As in git, its exit code changes nothing.
    await runHook(['post-commit']);
    return { kind: 'committed', head };
  });
}

async function commitAsUser(
  { checkout, env }: CheckoutEditsOptions,
  { paths, timeoutMs }: EditsCommitRequest,
  stdin: string,
): Promise<void> {
  const args = [...INERT, 'commit', '--quiet', '--only', '--file', '-', '--', ...paths];
  const result = await tryGit(args, { cwd: checkout.root, env, stdin, timeoutMs });
  if (result.exitCode === 0) return;
  const { message } = gitFailure(args, result, env);
  const fix = /sign|gpg|key/i.test(result.stderr) ? 'unlock your signing key' : 'make `git commit` work here';
  throw new OutsideCallError(`${message}; ${fix}, then run greploop again to commit the fixes`, 'refused');
}
