import { randomUUID } from 'node:crypto';
import {
  type Config,
  createEngine,
  createPrReview,
  describeDuration,
  driveHeadless,
  type End,
  isTrusted,
  type PrReviewRequest,
  single,
  UsageError,
} from '@agent-loop/core/internal';
import { parseRemote } from '@agent-loop/github';
import { ANY_BOT, botFor } from '@agent-loop/review-bots';
import { keepAwake } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import { checkGuard } from '../doctor/guard-check.ts';
import { startOpenLoop } from '../drivers/open-agent/start.ts';
import { describeTurnLimits } from '../limits.ts';
import { openAgents, openLoopPorts } from '../loop-ports.ts';
import { isForOpenAgent, showEnd, type TurnFlags } from '../review-command.ts';
import { openSession, readCheckoutConfig, requireCheckout, requireConfig, type Session } from '../session.ts';
import { isAgentsClone, type PrReviewOptions, requestFor, whileOnlyLoop } from './open-pr-review.ts';
import { type EventReading, parseTarget, readEvent } from './target.ts';

const DEFAULT_INTERVAL_MS = 5000;
/** Long enough for both requests to go unanswered, and as long as readiness waits for CI. */
const DEFAULT_TIMEOUT_MS = 2 * 60 * 60_000;

export interface ReviewFlags extends TurnFlags {
  repo?: string;
  event?: string;
  merge?: 'passed' | 'anyway';
  maxRounds?: number;
  interval?: number;
  timeout?: number;
}

export async function reviewPull(
  context: Context,
  named: string | undefined,
  flags: ReviewFlags,
): Promise<void> {
  if (flags.merge && isAgentsClone(context))
    throw new UsageError(
      'this clone has an agent role, so it never merges: use --merge in a clone of your own',
    );
  if (flags.merge && flags.open)
    throw new UsageError(
      'an agent may run --open unasked, so it takes no --merge: set auto-merge in the block, or leave --open out',
    );
  const target = await findTarget(context, named, flags);
  if ('ignored' in target) return ignore(context, target.ignored, flags);
  const session = await openSession(context, { repo: target.repo ?? flags.repo });
  await requireOwnClone(session);
  await session.forge.repository();
  const config = await requireConfig(context, session);
  const forBlock =
    flags.event === undefined ? target : await readEvent(context.cwd, flags.event, botFor(config));
  if ('ignored' in forBlock) return ignore(context, forBlock.ignored, flags);
  if (target.speaker !== undefined && !isTrusted(target.speaker, config))
    return ignore(context, 'its author is not trusted', flags);
  if ((await session.forge.pull(target.number)) === null)
    throw new UsageError(`${session.repo} has no pull request #${target.number}: check the number`);

  const options: PrReviewOptions = {
    repo: session.repo,
    number: target.number,
    merge: flags.merge ?? null,
    maxRounds: flags.maxRounds ?? null,
    intervalMs: flags.interval ?? DEFAULT_INTERVAL_MS,
    timeoutMs: flags.timeout ?? DEFAULT_TIMEOUT_MS,
  };
  const isOpenAgent = isForOpenAgent(flags, config);
  const end = await whileOnlyLoop(context, options, async () => {
    const request = await requestFor(context, session, options, { id: randomUUID(), isOpenAgent });
    announce(context, request, config, flags);
    return isOpenAgent ? null : drive(context, session, request, config, flags);
  });
  if (!isOpenAgent) return showEnd(context, 'pr review', end, flags);
  await checkGuard(context, requireCheckout(session.checkout).root);
  await startOpenLoop(context, { name: 'pr-review', options }, flags);
}

async function findTarget(
  { cwd }: Context,
  named: string | undefined,
  { event }: ReviewFlags,
): Promise<EventReading> {
  if (named !== undefined && event === undefined) return { ...parseTarget(named), speaker: undefined };
  if (named === undefined && event !== undefined) return readEvent(cwd, event, ANY_BOT);
  throw new UsageError('name either a pull request or --event FILE, as in: agent-loop pr review 12');
}

function ignore(context: Context, why: string, { json }: ReviewFlags): void {
  context.print(
    json ? JSON.stringify({ version: 1, outcome: 'ignored', reason: why }) : `The event is ignored: ${why}.`,
  );
}

/** Fixes are pushed to the clone's origin, so that has to be the pull request's repository. */
async function requireOwnClone({ repo, checkout }: Session): Promise<void> {
  const { originUrl } = requireCheckout(checkout);
  const reading = await readCheckoutConfig(checkout);
  const names = ['config' in reading ? reading.config.repo : null, parseRemote(originUrl ?? '')?.repo];
  const own = names.flatMap((name) => name ?? []);
  if (own.length > 0 && !own.some((name) => name.toLowerCase() === repo.toLowerCase()))
    throw new UsageError(`this is a clone of ${own[0]}: run the command in a clone of ${repo}`);
}

function announce(context: Context, request: PrReviewRequest, config: Config, { until }: ReviewFlags): void {
  const { repository, number, maxRounds, saved, timeoutMs, merge } = request;
  const limits = [
    `max-rounds ${maxRounds ?? saved?.maxRounds ?? config.maxRounds}`,
    `timeout ${describeDuration(timeoutMs)}`,
    ...describeTurnLimits(config, until),
    `merge ${merge ?? config.autoMerge}`,
  ];
  context.reporter.report({
    level: 'info',
    event: 'started',
    message: `${repository.name}#${number}: ${limits.join(', ')}`,
  });
  if (merge !== 'off' || config.autoMerge === 'off') return;
  const message = 'auto-merge is refused, because this clone has an agent role: nothing is merged from here';
  context.reporter.report({ level: 'warning', event: 'merge-refused', message });
}

/** Null when it was stopped from outside. */
async function drive(
  context: Context,
  session: Session,
  request: PrReviewRequest,
  config: Config,
  flags: ReviewFlags,
): Promise<End | null> {
  const agents = await openAgents(context, session, flags, config, ['executor']);
  const ports = await openLoopPorts(context, session);
  const limits = {
    intervalMs: request.intervalMs,
    until: flags.until,
    issueBudget: () => config.issueBudget,
    dailyBudget: () => config.dailyBudget,
    isStopped: () => context.signal.aborted,
  };
  const letSleep = keepAwake(context.env);
  return driveHeadless(
    single(createEngine(createPrReview(request), ports)),
    { ...ports, agents },
    limits,
  ).finally(letSleep);
}
