import type { Clone, Onlooker } from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import { git } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { requireConfig, type Session } from '../session.ts';

export async function readOnlooker(context: Context, session: Session): Promise<Onlooker> {
  const { forge, repo, assess } = session;
  const { defaultBranch } = await forge.repository();
  const config = await requireConfig(context, session);
  return { repo, defaultBranch, assess, reviewBot: botFor, config: () => config };
}

export async function readClone({ env }: Context, { checkout }: Session): Promise<Clone | null> {
  if (checkout === null) return null;
  const { root } = checkout;
  const format = '--format=%(refname:lstrip=2) %(objectname)';
  const refs = await git(['for-each-ref', format, 'refs/heads'], { cwd: root, env });
  const heads = [...refs.matchAll(/^(\S+) (\S+)$/gm)].map(
    ([, branch = '', head = '']) => [branch, head] as const,
  );
  return { root, heads: new Map(heads) };
}
