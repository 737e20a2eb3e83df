// Any agent as greploop's reviewer. It works in a worktree of its own, and never in the user's checkout.
import {
  createAgentReview,
  createEngine,
  driveHeadless,
  type End,
  type LocalReviewer,
  type LocalReviewOutcome,
  OutsideCallError,
  type Ports,
  readRules,
  single,
} from '@agent-loop/core/internal';
import { createProver, sandboxOf, withoutModelKeys } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { askGit, findHeadAndBase } from '../prove/local-base.ts';
import { driveOptions, greploopPorts, openAgent, secretsOf } from './ports.ts';
import type { Project } from './preflight.ts';

/** What the worktree calls the base, whatever the user does. */
const BASE = 'base';

export interface ReviewerFlags {
  reviewer?: string;
  reviewerCommand?: string;
  fallback?: string[];
  until?: number;
}

/** Undefined when the flags name none. It throws when the agent is not installed. */
export async function openAgentReviewer(
  context: Context,
  project: Project,
  { reviewer: agent, reviewerCommand: agentCommand, fallback, until }: ReviewerFlags,
): Promise<LocalReviewer | undefined> {
  if ((agent ?? agentCommand) === undefined) return undefined;
  const { checkout, config } = project;
  const agents = await openAgent(context, project, 'reviewer', { agent, agentCommand, fallback });
  return {
    findEarlierRun: async () => ({ kind: 'none' }),
    async review({ head, base: named, history = { id: head, sections: [], fixed: [], spends: [] } }) {
      const { base } = await findHeadAndBase(context, checkout, named ?? undefined);
      const rules = await readRules(filesOf(context, project, base), config);
      const loop = createAgentReview({ root: checkout.root, head, base: BASE, history, rules, config });
      const ports = { ...portsFor(context, project, base), agents };
      const end = await driveHeadless(
        single(createEngine(loop, ports)),
        ports,
        driveOptions(context, config, until),
      );
      if (end === null) throw new OutsideCallError('the review was interrupted', 'transient');
      return (end as End<LocalReviewOutcome>).ending;
    },
  };
}

function portsFor(context: Context, { checkout, config }: Project, localBase: string): Ports {
  const { home, signal, reporter } = context;
  const machine = {
    ...{ checkout, home, signal, reporter, localBase },
    env: withoutModelKeys(context),
    defaultBranch: BASE,
    secrets: secretsOf(context),
    sandbox: sandboxOf({ ...context, checkout, config }),
  };
  return {
    ...greploopPorts(context, checkout, config),
    workspace: context.factories.workspace(machine),
    prover: createProver(machine),
  };
}

function filesOf(context: Context, { checkout }: Project, commit: string): Parameters<typeof readRules>[0] {
  return {
    file: (path) => askGit(context, checkout, 'cat-file', 'blob', `${commit}:${path}`),
    async filesUnder(folder) {
      const names = await askGit(context, checkout, 'ls-tree', '-rz', '--name-only', commit, '--', folder);
      return names?.split('\0').filter(Boolean) ?? [];
    },
  };
}
