import { type Config, describeDuration, type LocalPorts } from '@agent-loop/core/internal';
import type { GreptileOptions } from '@agent-loop/greptile';
import { type Checkout, runProcess, sandboxOf, tryGit, withoutModelKeys } from '@agent-loop/runtime';
import type { Context } from '../context.ts';

const PROGRESS_EVERY_MS = 30_000;

/** Greptile's key is for Greptile: neither an agent nor a hook gets it. */
export function secretsOf({ env }: Context): string[] {
  return env.GREPTILE_API_KEY ? [env.GREPTILE_API_KEY] : [];
}

export function greploopPorts(context: Context, checkout: Checkout, config: Config): LocalPorts {
  const { factories, env, home, signal, store, clock, reporter } = context;
  const secrets = secretsOf(context);
  const sandbox = sandboxOf({ ...context, checkout, config });
  return {
    store,
    clock,
    reporter,
    notifier: factories.notifier({ env, store, clock, reporter }),
    leakScanner: factories.leakScanner({ env, secrets }),
    localReviewer: factories.localReviewer(greptileOptions(context, checkout)),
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
