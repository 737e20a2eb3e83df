import type { Clone, Onlooker, StatusPorts } from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import { git, isRunnerAlive } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { requireConfig, type Session } from '../session.ts';
import { newestTurn } from '../watch/past-turns.ts';

export function statusPorts({ store, clock, home }: Context, { forge, repo }: Session): StatusPorts {
  return {
    forge,
    store,
    clock,
    async orphanedTurn(number) {
      const turn = await newestTurn(home, repo, number);
      if (!turn || turn.runner.identity === null || isRunnerAlive(turn)) return null;
      return { briefId: turn.briefId, startedAt: turn.startedAt + forge.now() - clock.now() };
    },
  };
}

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
