import { say } from '../engine/effects.ts';
import { type Act, ask, type Wait } from '../engine/loop.ts';
import type { Check } from '../model/snapshot.ts';
import { includesName } from '../rules/protocol/trust.ts';
import { keyOfCheck } from '../rules/readiness/ci.ts';
import { threadOf } from './job.ts';
import { type Journal, withTurn } from './journal.ts';
import type { AtWork } from './step.ts';

const ASK_AGAIN_MS = 5000;
/** As long as readiness waits for a check. */
const LONGEST_WAIT_MS = 2 * 60 * 60_000;

/** Asks for one rerun of each failed check that the executor calls a flake. Null once all are asked for. */
export function rerunFlakes({ job, journal, turn }: AtWork, called: string[]): Act<Journal> | Wait | null {
  const { open, now } = job;
  const checks = open?.ci.checks ?? [];
  const before = (open?.conversation.markers ?? []).flatMap(({ head, reruns, flakes }) =>
    head === turn.head && Array.isArray(reruns) && reruns.length > 0 && Array.isArray(flakes)
      ? flakes.map(String)
      : [],
  );
  const unasked = checks.filter(
    (check) => turn.answers.includes(keyOfCheck(check)) && !(keyOfCheck(check) in turn.reruns),
  );
  const flake = unasked.find(({ name }) => includesName(called, name) && !includesName(before, name));
  if (flake === undefined) return null;

  const isOfItsRun = (check: Check): boolean =>
    check.workflow === flake.workflow && check.event === flake.event;
  const mayWait = now < (flake.completedAt ?? journal.launches.at(-1)?.at ?? 0) + LONGEST_WAIT_MS;
  const isRunGoing = checks.some((check) => check.state === 'pending' && isOfItsRun(check));
  if (turn.putOffAt !== null && mayWait && (isRunGoing || now < turn.putOffAt + ASK_AGAIN_MS)) {
    const reason = `${flake.name} is rerun once the other jobs of its run have ended`;
    const until = isRunGoing ? null : turn.putOffAt + ASK_AGAIN_MS;
    return { kind: 'wait', reason, until, isBusy: false, watch: 'closely' };
  }
  const progress = turn.putOffAt === null ? [say('rerun', `rerunning ${flake.name}`, threadOf(job))] : [];
  return ask([...progress, { type: 'rerun-check', check: flake }], (outcome) => {
    if (outcome.kind === 'declined' && outcome.isTooEarly && mayWait)
      return withTurn(journal, turn, { putOffAt: now });
    // The forge reruns the jobs that the flake's failure cancelled along with it.
    const cancelled = unasked.filter((check) => check.detail === 'CANCELLED' && isOfItsRun(check));
    const asked = [flake, ...cancelled].map((check) => [keyOfCheck(check), outcome.kind === 'done']);
    return withTurn(journal, turn, {
      reruns: { ...turn.reruns, ...Object.fromEntries(asked) },
      putOffAt: null,
    });
  });
}
