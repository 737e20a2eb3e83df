import * as z from 'zod';
import type { Check, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../../rules/config/config.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { currentChecks, keyOfCheck } from '../../rules/readiness/ci.ts';
import { assessIn, configOf, type Delivery, type SignalContext } from './context.ts';
import { type TextSignal, textForExecutor } from './poll-items.ts';
import { seenSchema } from './seen.ts';

const DEFAULT_LOCAL_CI_WINDOW_MS = 300_000;

export const pollCursorSchema = z.object({
  seen: seenSchema.nullable(),
  /** Names the failing runs that were last reported. */
  failures: z.string().nullable(),
  head: z.object({ sha: z.string(), seenAt: z.number() }).nullable(),
  /** `NO_LOCAL_CI` has been said, and the runner has not been heard from since. */
  isLocalCiDown: z.boolean(),
});

/** What has been delivered for one pull request. Plain JSON, to be stored as it is. */
export type PollCursor = z.infer<typeof pollCursorSchema>;

export type PollSignal =
  | TextSignal
  | { kind: 'CI_FAILING'; name: string; state: string; url: string }
  | { kind: 'NO_LOCAL_CI' | 'MERGE_CONFLICT' | 'MERGE_READY' | 'MERGED' | 'CLOSED' };

/** `pr-poll`'s flags. They add to what the block asks for. */
export interface PollOptions {
  requireQa?: boolean;
  requireGate?: boolean;
  /** The local runner's status context. */
  localCi?: string;
  localCiWindowMs?: number;
}

const FIRST_POLL: PollCursor = { seen: null, failures: null, head: null, isLocalCiDown: false };

/** The executor's signals for one pull request. `stored` is null on the first poll. */
export function computePollSignals(
  snapshot: PullSnapshot,
  stored: PollCursor | null,
  context: SignalContext,
  options: PollOptions = {},
): Delivery<PollSignal, PollCursor> {
  const before = stored ?? FIRST_POLL;
  const { state, head: sha } = snapshot.pull;
  if (state !== 'open')
    return { signals: [{ kind: state === 'merged' ? 'MERGED' : 'CLOSED' }], cursor: before, hasNews: false };

  const head = before.head?.sha === sha ? before.head : { sha, seenAt: context.now };
  const config = configOf(context.reading);
  const windowMs = options.localCiWindowMs ?? DEFAULT_LOCAL_CI_WINDOW_MS;
  const runner = awaitRunner(
    options.localCi ?? config?.localCi ?? null,
    snapshot,
    before,
    context.now < head.seenAt + windowMs,
  );
  const reading = config
    ? { kind: 'read' as const, config: tightened(config, options, runner.awaited) }
    : context.reading;
  const { ready, reasons, conversation, ci } = assessIn(context, snapshot, reading);

  // Without the block nobody is known to be trusted, so comments wait.
  const text = config
    ? textForExecutor(snapshot, conversation, config, before.seen)
    : { signals: [], seen: before.seen, hasNews: false };
  const failing = ci.checks.filter((check) => check.state === 'failed');
  const failures = ci.state === 'unknown' ? before.failures : keyOfFailures(sha, failing, keyOfCheck);
  const wasReported = [failures, keyOfFailures(sha, failing, legacyKeyOfCheck)].includes(before.failures);

  const once: PollSignal[] = wasReported
    ? []
    : failing.map(({ name, detail, url }) => ({ kind: 'CI_FAILING', name, state: detail, url }));
  if (runner.isDown && !before.isLocalCiDown) once.push({ kind: 'NO_LOCAL_CI' });
  const signals = [...text.signals, ...once];
  if (reasons.some(({ code }) => code === 'conflict')) signals.push({ kind: 'MERGE_CONFLICT' });
  if (ready) signals.push({ kind: 'MERGE_READY' });

  return {
    signals,
    cursor: { seen: text.seen, failures, head, isLocalCiDown: runner.isDown },
    hasNews: signals.length > 0 && (text.hasNews || once.length > 0 || head !== before.head),
  };
}

/** Flags and the runner's window only add to the config; whether that is ready is for `assess` alone. */
function tightened(config: Config, options: PollOptions, awaited: string[]): Config {
  return {
    ...config,
    qaGate: config.qaGate || options.requireQa === true,
    gate: config.gate ?? (options.requireGate ? '--require-gate' : null),
    requiredChecks: [...config.requiredChecks, ...awaited],
  };
}

/** A head without CI waits for the local runner, once. After that the runner is down until it posts. */
function awaitRunner(
  name: string | null,
  { checks }: PullSnapshot,
  { isLocalCiDown }: PollCursor,
  isInWindow: boolean,
): { awaited: string[]; isDown: boolean } {
  if (name === null || checks === null) return { awaited: [], isDown: isLocalCiDown };
  const current = currentChecks(checks);
  if (
    includesName(
      current.map((check) => check.name),
      name,
    )
  )
    return { awaited: [], isDown: false };
  if (isLocalCiDown || current.some((check) => check.state !== 'skipped'))
    return { awaited: [], isDown: isLocalCiDown };
  return isInWindow ? { awaited: [name], isDown: false } : { awaited: [], isDown: true };
}

function keyOfFailures(head: string, failing: Check[], keyOfRun: (check: Check) => string): string | null {
  if (failing.length === 0) return null;
  return `${head}:${failing
    .map((check) => `${check.name}@${keyOfRun(check)}`)
    .sort()
    .join(',')}`;
}

/** How protocol 0.2 named a run, so that an upgrade does not report its failure again. */
function legacyKeyOfCheck(check: Check): string {
  if (check.source === 'status' || check.completedAt === null) return keyOfCheck(check);
  return new Date(check.completedAt).toISOString().replace(/\.\d+Z$/, 'Z');
}
