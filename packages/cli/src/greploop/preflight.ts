import { type Config, configOf, UsageError } from '@agent-loop/core/internal';
import { type Checkout, findCheckout, probeSandbox, tryGit } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { readCheckoutConfig } from '../session.ts';

export interface Project {
  checkout: Checkout;
  config: Config;
}

export async function openProject(context: Context): Promise<Project> {
  const checkout = await findCheckout(context.cwd, context.env);
  if (!checkout)
    throw new UsageError('not in a git repository: run greploop on the branch that you want reviewed');
  const config = configOf(await readCheckoutConfig(checkout));
  if (config.contain) await probeSandbox(context);
  return { checkout, config };
}

/** The branch to review, once it is known that git could commit a fix on it. */
export async function checkRepository(
  { env }: Context,
  { root: cwd }: Checkout,
  needsRemote: boolean,
): Promise<string> {
  const answer = async (...args: string[]): Promise<string> =>
    (await tryGit(args, { cwd, env })).stdout.trim();
  const [remotes, ref, head, identity] = await Promise.all([
    answer('remote'),
    answer('symbolic-ref', '--quiet', 'HEAD'),
    answer('rev-parse', '--verify', '--quiet', 'HEAD'),
    answer('var', 'GIT_COMMITTER_IDENT'),
  ]);
  if (!remotes && needsRemote)
    throw new UsageError(
      'this repository has no remote, and Greptile needs one: `git remote add origin URL`',
    );
  if (!ref) throw new UsageError('HEAD is detached: check out the branch that you want reviewed');
  if (!head) throw new UsageError('this branch has no commit yet: commit your work, then run greploop again');
  if (!identity)
    throw new UsageError('git has no identity to commit fixes with: set user.name and user.email');
  return ref.replace(/^refs\/heads\//, '');
}
