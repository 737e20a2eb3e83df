import { EXIT, OutsideCallError } from '@agent-loop/core/internal';
import type { DetachedSelf } from '@agent-loop/runtime';
import type { Clone } from './clone.ts';
import { POLL_MS, workerPid } from './lock.ts';
import type { SavedLoop, Stop } from './records.ts';
import type { Screen } from './screen.ts';
import { startWorker, type WorkerPlan } from './worker.ts';

const HEARTBEAT_MS = 60_000;
/** A brief that an earlier worker left is handed out as it is for this long. After that the loop is asked again. */
const FRESH_MS = 10_000;
export const AT_WORK = 'bookkeeping (an install, gates or a review) is running in the background';

export interface Watch extends WorkerPlan {
  saved: SavedLoop;
  timeoutMs: number;
  /** Says why this command is no longer wanted, if so. */
  dismissal?(): Promise<Stop | null>;
}

/** How long a command that was not asked to wait gives the worker. A review is never quick. */
export function patienceFor(saved: SavedLoop): number {
  return saved.role === null ? 3000 : 9000;
}

/** Has a worker make a pass, shows its reports, and says where it stopped, or that it has not yet. */
export async function watchWorker(clone: Clone, screen: Screen, watch: Watch): Promise<Stop> {
  const { clock, records } = clone;
  const askedAt = clock.now();
  const heartbeatMs = Math.min(HEARTBEAT_MS, watch.timeoutMs / 3);
  let beatAt = askedAt;
  let worker: DetachedSelf | undefined;
  try {
    for (;;) {
      // In this order, so that an ended worker's last word and the reports before it are never missed.
      const hasEnded = worker?.hasEnded();
      const stop = await readStop(clone, watch, askedAt);
      const dismissal = await watch.dismissal?.();
      if (dismissal) return dismissal;
      await records.deliver(screen.report);
      if (stop && (stop.kind !== 'wait' || watch.mode !== 'follow')) return stop;
      if (hasEnded && worker?.exitCode() !== EXIT.lockHeld && !stop) {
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
        if (late && late.kind !== 'wait') continue;
        worker = startWorker(clone, { mode: watch.mode, intervalMs: watch.intervalMs });
      }
      await clock.sleep(clock.now() - askedAt < FRESH_MS ? POLL_MS : 5 * POLL_MS);
    }
  } finally {
    worker?.leave();
  }
}

/** The last stop of this loop's worker, unless it is too old to act on. */
async function readStop({ records }: Clone, { saved }: Watch, askedAt: number): Promise<Stop | null> {
  const status = await records.status.read();
  if (status?.loopId !== saved.id) return null;
  const { stop, at } = status;
  if (stop.kind === 'turn') return at > askedAt - FRESH_MS ? stop : null;
  const isOnlyNews = stop.kind === 'wait' || (stop.kind === 'error' && stop.mayClear);
  return isOnlyNews && at < askedAt ? null : stop;
}
