import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Config,
  configOf,
  createLocalCi,
  EXIT,
  formatNone,
  includesName,
  LockHeldError,
  OutsideCallError,
  type Report,
  readConfig,
  UsageError,
} from '@agent-loop/core/internal';
import { parseRemote } from '@agent-loop/github';
import {
  type Checkout,
  createGateMachine,
  legacyRunnerPid,
  probeSandbox,
  roleCloneOf,
  type Sandbox,
  sandboxOf,
  withoutModelKeys,
} from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { openSession, requireCheckout, type Session } from '../session.ts';
import { exitCodeAfterSignal } from '../signals/waiter.ts';

const DEFAULT_INTERVAL_MS = 30_000;
const DEFAULT_HEAD_CHECK_MS = 60_000;
const DEFAULT_TIMEOUT_MS = 3_600_000;

/** Times are milliseconds. */
export interface LocalCiFlags {
  repo?: string;
  gate: string;
  context?: string;
  trustedAuthors?: string[];
  logUrl?: string;
  wait?: number | true;
  install?: string;
  lockfiles?: string[];
  headCheck?: number;
  finishSuperseded?: true;
  timeout?: number;
}

export async function runLocalCi(context: Context, flags: LocalCiFlags): Promise<void> {
  const session = await openSession(context, flags);
  const checkout = requireRunnerClone(context, session);
  const status = flags.context ?? 'local-ci';
  const releases: (() => Promise<void>)[] = [];
  try {
    const pid = await legacyRunnerPid(context.home, session.repo, status);
    if (pid !== null) throw new LockHeldError('a protocol 0.2 runner is running', pid);
    releases.push(await context.store.lock(['local-ci', 'status', session.repo.toLowerCase(), status]));
    releases.push(await context.store.lock(['local-ci', 'clone', checkout.root]));
    await serve(context, { ...session, checkout }, { ...flags, context: status });
  } catch (error) {
    if (!(error instanceof LockHeldError)) throw error;
    context.print(`RUNNER_RUNNING ${error.pid}`);
    context.exitCode = EXIT.lockHeld;
  } finally {
    for (const release of releases) await release();
  }
  if (context.signal.aborted) context.exitCode = exitCodeAfterSignal(context.signal);
}

function requireRunnerClone({ cwd }: Context, session: Session): Checkout {
  const checkout = requireCheckout(session.checkout);
  if (realpathSync(cwd) !== realpathSync(checkout.root)) {
    throw new UsageError(`local-ci runs at the top of its clone: change to ${checkout.root}`);
  }
  // An origin that is a folder names no repository. Each fetched commit is still compared with the forge's.
  const origin = parseRemote(checkout.originUrl ?? '')?.repo;
  if (origin !== undefined && !includesName([origin], session.repo)) {
    throw new UsageError(
      `origin is ${origin}, not ${session.repo}: run local-ci in a clone of ${session.repo}`,
    );
  }
  if (roleCloneOf(checkout.root) !== null) {
    throw new UsageError("this clone has an agent's role, and a run erases its work: use a clone of its own");
  }
  return checkout;
}

async function serve(
  context: Context,
  session: Session & { checkout: Checkout },
  flags: LocalCiFlags & { context: string },
): Promise<void> {
  const { env, clock, store, signal } = context;
  const secrets = [session.token];
  const reporter = {
    report: (report: Report): void =>
      report.level === 'signal' ? context.print(report.message) : context.reporter.report(report),
  };
  let sandbox: Sandbox | null = null;
  const machine = createGateMachine({
    ...flags,
    ...{ checkout: session.checkout, env: withoutModelKeys(context), secrets, store, reporter, signal },
    sandbox: () => sandbox,
    timeoutMs: flags.timeout ?? DEFAULT_TIMEOUT_MS,
    logFolder: join(context.home, 'local-ci', session.repo.replace('/', '-')),
  });
  const leakScanner = context.factories.leakScanner({ env, secrets });
  const pass = createLocalCi(
    { forge: session.forge, machine, clock, leakScanner, reporter, isStopped: () => signal.aborted },
    { ...flags, headCheckMs: flags.finishSuperseded ? null : (flags.headCheck ?? DEFAULT_HEAD_CHECK_MS) },
  );
  async function runPass(): Promise<number> {
    const config = configOf(await readConfig(session.forge));
    if (config.contain && sandbox === null) await probeSandbox(context);
    sandbox = sandboxOf({ ...context, checkout: session.checkout, config });
    return pass(flags.trustedAuthors ?? trustedAuthorsIn(config));
  }

  if (flags.wait === undefined) {
    if ((await runPass()) === 0 && !signal.aborted) context.print(formatNone(clock.now()));
    return;
  }
  const intervalMs = flags.wait === true ? DEFAULT_INTERVAL_MS : flags.wait;
  while (!signal.aborted) {
    const retryAt = await runPass().then(
      () => null,
      (error: unknown) => noteFailedPass(context, error),
    );
    await clock.sleep(Math.max(intervalMs, (retryAt ?? 0) - clock.now()));
  }
}

/** Running someone's code on this machine takes a name: an association is not enough. */
function trustedAuthorsIn({ trustedAuthors }: Config): string[] {
  if (trustedAuthors.length > 0) return trustedAuthors;
  throw new UsageError('nobody is trusted: pass --trusted-authors, or set trusted-authors in AGENTS.md');
}

/** Returns the time before which another pass is pointless, if there is one. */
function noteFailedPass(context: Context, error: unknown): number | null {
  if (!(error instanceof OutsideCallError) || error.failure === 'credentials') throw error;
  const now = new Date(context.clock.now()).toISOString();
  if (!context.signal.aborted) context.printError(`${now} pass failed, retrying: ${error.message}`);
  return error.retryAt;
}
