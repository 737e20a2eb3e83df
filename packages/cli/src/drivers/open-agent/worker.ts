import { setTimeout as delay } from 'node:timers/promises';
import { AgentLoopError, EXIT, Failures, mayClear, type OutsideCallError } from '@agent-loop/core/internal';
import { type DetachedSelf, keepAwake, startDetachedSelf } from '@agent-loop/runtime';
import * as z from 'zod';
import { reportChangedRules } from './changed-rules.ts';
import type { Clone } from './clone.ts';
import { holding, whileLocked } from './lock.ts';
import { reopen } from './loops.ts';
import { findDismissal } from './ownership.ts';
import { makePass, type Pass } from './pass.ts';
import type { SavedLoop, Stop } from './records.ts';

export const WORKER_COMMAND = 'open-agent-worker';

const DEFAULT_INTERVAL_MS = 5000;
/** Commands take the lock for a moment, to see whether it is free. */
const LOCK_PATIENCE_MS = 500;

const planSchema = z.object({
  /** `follow` goes on looking for as long as the command that started it waits. */
  mode: z.enum(['once', 'follow', 'finish']),
  intervalMs: z.number().optional(),
});

export type WorkerPlan = z.infer<typeof planSchema>;

/** Installs, gates and reviews outlast a tool's shell timeout, so a process of its own does all the bookkeeping. */
export function startWorker(clone: Clone, plan: WorkerPlan): DetachedSelf {
  return startDetachedSelf([WORKER_COMMAND, JSON.stringify(plan)], clone.cwd, clone.env);
}

export async function runWorker(clone: Clone, planJson: string): Promise<void> {
  const plan = planSchema.parse(JSON.parse(planJson));
  const { records, clock } = clone;
  let posting = Promise.resolve();
  clone.reportTo({
    report(report) {
      posting = posting.then(() => records.post(report, clock.now()));
    },
  });
  const callerLeft = new AbortController();
  clone.stdin.on('end', () => callerLeft.abort()).resume();
  const letSleep = keepAwake();

  await whileLocked(clone, LOCK_PATIENCE_MS, async () => {
    const saved = await records.loop.read();
    const status = await records.status.read();
    if (!saved || saved.isStopped || (status?.loopId === saved.id && status.stop.kind === 'end')) return;
    const publish = async (stop: Stop): Promise<void> => {
      await posting;
      const status = { loopId: saved.id, at: clock.now(), hasLooked: plan.mode !== 'finish', stop };
      if (!clone.signal.aborted) await records.status.write(status);
    };
    await work(clone, saved, plan, AbortSignal.any([callerLeft.signal, clone.signal]), publish).catch(
      (error) => publish(stopFor(error, saved)),
    );
  }).finally(() => {
    letSleep();
    clone.stdin.pause();
  });
}

async function work(
  clone: Clone,
  saved: SavedLoop,
  plan: WorkerPlan,
  unwatched: AbortSignal,
  publish: (stop: Stop) => Promise<void>,
): Promise<void> {
  const failures = new Failures(clone);
  let pass: Pass | undefined;
  let isFirst = true;
  do {
    let stop: Stop;
    try {
      const loop = pass?.loop ?? (await reopen(clone, saved));
      const thisPass = { clone, loop, role: saved.role, onlyFinish: plan.mode === 'finish' };
      pass = thisPass;
      stop = await holding(clone, loop, () => makePass(thisPass));
      if (isFirst || stop.kind === 'turn') await reportChangedRules(clone, loop);
      isFirst = false;
    } catch (error) {
      if (plan.mode !== 'follow' || !isWorthAnotherTry(error, saved)) throw error;
      failures.add(error);
      stop = { kind: 'wait', reason: error.message };
    }
    await publish(stop);
    if (stop.kind !== 'wait' || plan.mode !== 'follow') return;
    const intervalMs = plan.intervalMs ?? pass?.loop.intervalMs ?? DEFAULT_INTERVAL_MS;
    await delay(Math.max(intervalMs, failures.endTick()), undefined, { signal: unwatched }).catch(() => {});
  } while (!unwatched.aborted && !(await findDismissal(clone, saved)));
}

/** One issue's trouble must not end a night's work on the others. A review loop has only the one. */
function isWorthAnotherTry(error: unknown, saved: SavedLoop): error is OutsideCallError {
  return mayClear(error) && (error.failure === 'transient' || saved.role !== null);
}

function stopFor(error: unknown, saved: SavedLoop): Stop {
  const message = error instanceof Error ? error.message : String(error);
  const exitCode = error instanceof AgentLoopError ? error.exitCode : EXIT.outsideCall;
  return { kind: 'error', exitCode, message, mayClear: isWorthAnotherTry(error, saved) };
}
