import { EXIT, OutsideCallError } from '@agent-loop/core/internal';
import type { DetachedSelf } from '@agent-loop/runtime';
import type { Clone } from './clone.ts';
import { POLL_MS, workerPid } from './lock.ts';
import { type Dismissal, findDismissal } from './ownership.ts';
import type { SavedLoop, Stop } from './records.ts';
import type { Screen } from './screen.ts';
import { startWorker, type WorkerPlan } from './worker.ts';

/** After these, another worker is worth a try. */
const CLEAN_EXITS: number[] = [EXIT.done, EXIT.lockHeld];
const HEARTBEAT_MS = 60_000;
/** A brief that an earlier worker left is handed out as it is for this long. After that the loop is asked again. */
const FRESH_MS = 10_000;
/** An agent reads a command's output only when it has ended, so what the user must hear ends a wait. */
const NEWS = ['merge-ready', 'merged', 'question', 'parked'];
export const AT_WORK = 'bookkeeping (an install, gates or a review) is running in the background';

export interface Watch extends WorkerPlan {
  saved: SavedLoop;
  timeoutMs: number;
  /** This command's name in the `caller` record. It gives way when another is there. */
  caller?: string;
}

/** How long a command that was not asked to wait gives the worker. Codex's shell hands back after 10 s. */
export function patienceFor(saved: SavedLoop): number {
  return saved.role === null ? 3000 : 9000;
}

/** Has a worker make a pass, shows its reports, and says where it stopped, or that it has not yet. */
export async function watchWorker(clone: Clone, screen: Screen, watch: Watch): Promise<Stop | Dismissal> {
  const { clock, records } = clone;
  const askedAt = clock.now();
  const heartbeatMs = Math.min(HEARTBEAT_MS, watch.timeoutMs / 3);
  let beatAt = askedAt;
  let hasNews = false;
  let worker: DetachedSelf | undefined;
  try {
    for (;;) {
      // In this order, so that an ended worker's last word and the reports before it are never missed.
      const hasEnded = worker?.hasEnded();
      const stop = await readStop(clone, watch, askedAt);
      const dismissal = await findDismissal(clone, watch.saved, watch.caller);
      if (dismissal) return dismissal;
      await records.deliver((report) => {
        screen.report(report);
        hasNews ||= NEWS.includes(report.event);
      });
      if (stop && (stop.kind !== 'wait' || watch.mode !== 'follow' || hasNews)) return stop;
      if (hasEnded && !stop && !CLEAN_EXITS.includes(worker?.exitCode() ?? -1)) {
        throw new OutsideCallError(
          'the background process was ended: `agent-loop next` starts it again',
          'transient',
        );
      }

      const waiting = stop ?? { kind: 'wait', reason: AT_WORK };
      if (clone.signal.aborted || clock.now() - askedAt >= watch.timeoutMs) return waiting;
      if (watch.mode === 'follow' && clock.now() - beatAt >= heartbeatMs) {
        beatAt = clock.now();
        screen.say(`still waiting: ${waiting.reason}`);
      }
      if (hasEnded !== false && (await workerPid(clone)) === null) {
        // The lock may have come free since the read, with an answer.
        const late = await readStop(clone, watch, askedAt);
        if (late && (late.kind !== 'wait' || watch.mode !== 'follow')) continue;
        worker = startWorker(clone, { mode: watch.mode, intervalMs: watch.intervalMs });
      }
      await clock.sleep(clock.now() - askedAt < FRESH_MS ? POLL_MS : 5 * POLL_MS);
    }
  } finally {
    worker?.leave();
  }
}

/** The last stop of this loop's worker, unless it is too old to act on. */
async function readStop({ records }: Clone, { saved, mode }: Watch, askedAt: number): Promise<Stop | null> {
  const status = await records.status.read();
  if (status?.loopId !== saved.id) return null;
  const { stop, at, hasLooked } = status;
  if (stop.kind === 'wait' && !hasLooked && mode !== 'finish') return null;
  if (stop.kind === 'turn') return at > askedAt - FRESH_MS ? stop : null;
  const isOnlyNews = stop.kind === 'wait' || (stop.kind === 'error' && stop.mayClear);
  return isOnlyNews && at < askedAt ? null : stop;
}
