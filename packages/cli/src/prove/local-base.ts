// The base of the checked-out branch, as git alone can tell it.
import { UsageError } from '@agent-loop/core/internal';
import { type Checkout, tryGit } from '@agent-loop/runtime';
import type { Context } from '../context.ts';

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

/** Git's answer, or null where it fails. It leaves the checkout as it is. */
export async function askGit(
  { env }: Context,
  { root }: Checkout,
  ...args: string[]
): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(['--no-optional-locks', ...args], { cwd: root, env });
  return exitCode === 0 ? stdout : null;
}

/** Both as commits. It throws unless HEAD has a commit that the base lacks. */
export async function findHeadAndBase(
  context: Context,
  checkout: Checkout,
  given: string | undefined,
): Promise<{ head: string; base: string }> {
  const commitOf = async (name: string): Promise<string | undefined> =>
    (
      await askGit(
        context,
        checkout,
        'rev-parse',
        '--verify',
        '--quiet',
        '--end-of-options',
        `${name}^{commit}`,
      )
    )?.trim();
  const names = given === undefined ? USUAL_BASES : [given, `origin/${given}`];
  const [head, ...bases] = await Promise.all(['HEAD', ...names].map(commitOf));
  const base = bases.find(Boolean);
  if (!head)
    throw new UsageError('this branch has no commit yet: commit your work, then run the command again');
  if (!base)
    throw new UsageError(
      `${given ? `git knows no ${given}` : 'no default branch was found'}: name the base with -b, and fetch it first if need be`,
    );
  if ((await askGit(context, checkout, 'rev-list', '--max-count=1', `${base}..${head}`)) === '') {
    throw new UsageError(
      `this branch has no commit that ${names[bases.indexOf(base)]} lacks: commit your work, or name another base with -b`,
    );
  }
  return { head, base };
}
