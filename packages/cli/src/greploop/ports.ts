import {
  type Agents,
  type Config,
  type DriveOptions,
  describeDuration,
  type LocalPorts,
  type LocalReviewer,
  type Role,
} from '@agent-loop/core/internal';
import type { GreptileOptions } from '@agent-loop/greptile';
import { type Checkout, runProcess, sandboxOf, tryGit, withoutModelKeys } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import type { AgentFlags } from '../options.ts';
import type { Project } from './preflight.ts';

const PROGRESS_EVERY_MS = 30_000;
/** The loop waits only while an agent's provider has paused it. */
const INTERVAL_MS = 1000;

/** Greptile's key is for Greptile: neither an agent nor a hook gets it. */
export function secretsOf({ env }: Context): string[] {
  return env.GREPTILE_API_KEY ? [env.GREPTILE_API_KEY] : [];
}

export function openAgent(
  context: Context,
  { checkout, config }: Project,
  role: Role,
  { agent, agentCommand, fallback }: AgentFlags,
): Promise<Agents> {
  const { adapters, env, home, signal, clock, reporter } = context;
  return context.factories.agents({
    ...{ adapters, env, home, signal, clock, reporter, checkout, config, agent, agentCommand, fallback },
    roles: [role],
    secrets: secretsOf(context),
  });
}

export function driveOptions({ signal }: Context, config: Config, until: number | undefined): DriveOptions {
  return {
    intervalMs: INTERVAL_MS,
    until,
    issueBudget: () => config.issueBudget,
    dailyBudget: () => config.dailyBudget,
    isStopped: () => signal.aborted,
  };
}

/** Without a `reviewer`, Greptile reviews. */
export function greploopPorts(
  context: Context,
  checkout: Checkout,
  config: Config,
  reviewer?: LocalReviewer,
): LocalPorts {
  const { factories, env, home, signal, store, clock, reporter } = context;
  const secrets = secretsOf(context);
  const sandbox = sandboxOf({ ...context, checkout, config });
  return {
    store,
    clock,
    reporter,
    notifier: factories.notifier({ env, store, clock, reporter }),
    leakScanner: factories.leakScanner({ env, secrets }),
    localReviewer: reviewer ?? factories.localReviewer(greptileOptions(context, checkout)),
    checkoutEdits: factories.checkoutEdits({
      checkout,
      home,
      env: withoutModelKeys(context),
      secrets,
      signal,
      sandbox,
    }),
    // Every engine has one. This loop prepares no worktree, so it is never opened.
    workspace: factories.workspace({ checkout, home, env, signal, reporter, defaultBranch: 'HEAD' }),
  };
}

export function greptileOptions(
  { env, signal, clock, reporter }: Context,
  { root: cwd }: Pick<Checkout, 'root'>,
): GreptileOptions {
  return {
    clock,
    reporter,
    run({ variables, ...request }) {
      let waitedMs = 0;
      const progress = setInterval(() => {
        waitedMs += PROGRESS_EVERY_MS;
        reporter.report({
          level: 'info',
          event: 'waiting',
          message: `waiting: Greptile, for ${describeDuration(waitedMs)} now`,
        });
      }, PROGRESS_EVERY_MS);
      const options = { ...request, command: 'greptile', cwd, env: { ...variables, ...env }, signal };
      return runProcess(options).finally(() => clearInterval(progress));
    },
    // The CLI does not say whether it means the local or the remote branch, its tip or the merge base.
    async baseCommits(base, head) {
      const questions = [base, `origin/${base}`].flatMap((name) => [
        ['rev-parse', '--verify', '--quiet', `${name}^{commit}`],
        ['merge-base', name, head],
      ]);
      const answers = await Promise.all(questions.map((args) => tryGit(args, { cwd, env })));
      return answers.map(({ stdout }) => stdout.trim()).filter(Boolean);
    },
  };
}
