// Without CI, `gate` has to pass on a clean checkout of the head.

import { type Act, act, ask } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { tail } from '../../rules/text/excerpts.ts';
import { NEW_CHECKOUT } from '../checkout.ts';
import { runGate } from '../gates.ts';
import { type Job, threadOf } from '../job.ts';
import { endTurn, type Journal, withTurn } from '../journal.ts';
import type { InWorktree, TurnSteps } from '../step.ts';
import { newTurn, type Turn } from '../turn-state.ts';

const MAX_GATE_OUTPUT = 2000;

/** The next step toward `turn.gate`, scanned for secrets so that it can be posted. */
export function runGateOnHead(
  { job, journal, turn, checkout: { workdir } }: InWorktree,
  command: string,
): Act<Journal> {
  const { gate } = turn;
  if (gate) {
    return ask([{ type: 'scan', text: gate.output }], (leaks) =>
      withTurn(journal, turn, {
        gate: { ...gate, isScanned: true, output: leaks.length > 0 ? '' : gate.output },
      }),
    );
  }
  // The reviewer may have changed anything in its worktree.
  if (turn.isTouched) return act([], withTurn(journal, turn, { checkout: NEW_CHECKOUT }));
  return ask(
    [runGate({ name: 'gate', command }, workdir, job.config, threadOf(job))],
    ({ passed, output }) =>
      withTurn(journal, turn, {
        gate: { passed, output: tail(output.replaceAll(workdir, '.'), MAX_GATE_OUTPUT), isScanned: false },
      }),
    { role: turn.role, stage: 'finish' },
  );
}

export function cleanGateTurn(job: Job): Turn {
  return { ...newTurn(job, 'executor', 'clean-gate'), scratch: [worktreeOf(job)] };
}

function worktreeOf(job: Job): Turn['scratch'][number] {
  return { name: `bot-${threadOf(job)}-gate`, leftovers: 'discard' };
}

/** The gate by itself, where a review bot's pass is the approval and so cannot quote it. */
export const cleanGateSteps: TurnSteps = {
  dropIfOvertaken: ({ job, journal, turn }) =>
    job.open?.snapshot.pull.head === turn.head ? null : endTurn(journal),
  worktree: ({ job, turn }) => ({
    ...worktreeOf(job),
    branches: [turn.branch, turn.base],
    commit: turn.head ?? undefined,
  }),
  finish(at) {
    const { job, journal, turn } = at;
    const head = at.checkout.start;
    if (job.config.gate === null) return endTurn(journal);
    if (turn.gate === null) return runGateOnHead(at, job.config.gate);
    if (!turn.gate.passed) return endTurn({ ...journal, gateFailedOn: head });
    const marker = { id: `bot-gate-${head}`, kind: 'notice', head, gate: 'passed' };
    const body = withMarker(`[executor] Gate on ${shortSha(head)}: passed`, marker);
    return endTurn(journal, [{ type: 'comment', number: threadOf(job), body }]);
  },
};
