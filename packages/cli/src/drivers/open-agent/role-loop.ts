import { type Config, IssueAgenda, readRuleFiles, roleSchema } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Context } from '../../context.ts';
import { findRunner, openLoopPorts } from '../../loop-ports.ts';
import { DEFAULT_INTERVAL_MS, describeRun } from '../../run/open-issues.ts';
import { openSession, requireCheckout, requireConfig } from '../../session.ts';
import { openWorktreeRoot } from './clone.ts';
import type { OpenLoop } from './open-loop.ts';

const roleOptionsSchema = z.object({
  role: roleSchema,
  repo: z.string().optional(),
  scope: z.object({
    only: z.array(z.number()).optional(),
    milestone: z.string().optional(),
    skip: z.array(z.number()).optional(),
  }),
});

export type RoleOptions = z.infer<typeof roleOptionsSchema>;

/** The main job, for one role. */
export async function openRoleLoop(context: Context, options: unknown, startId: string): Promise<OpenLoop> {
  const { role, repo, scope } = roleOptionsSchema.parse(options);
  const session = await openSession(context, { repo });
  const { forge } = session;
  const checkout = requireCheckout(session.checkout);
  // The start has already said what there is to say about the block.
  const config = await requireConfig({ ...context, reporter: { report() {} } }, session);
  const worktreeRoot = openWorktreeRoot(checkout.root);
  const ports = await openLoopPorts(context, session, { worktreeRoot, commits: role === 'executor' });
  const agenda = new IssueAgenda(ports, {
    ...(await describeRun(context, session, { config, roles: [role], scope })),
    // Not the runner of `run`, whose unfinished jobs are in worktrees that this agent may not write.
    runner: await findRunner(context, checkout, `open ${role}`),
    startId,
    isContained: false,
    intervalMs: DEFAULT_INTERVAL_MS,
    isOneShot: false,
  });
  return {
    agenda,
    get config(): Config {
      return agenda.config;
    },
    intervalMs: DEFAULT_INTERVAL_MS,
    lockKey: ['roles', checkout.root, role],
    find: (key) => agenda.find(key),
    rules: () => readRuleFiles(forge, agenda.config),
    release: () => agenda.release(),
    async ending() {
      const [number] = scope.only ?? [];
      const isOver = number !== undefined && (await forge.stateOf(number)) !== 'open';
      return isOver ? `#${number} is closed, so this loop is over.` : null;
    },
  };
}
