// Where a branch must be up to date, code merges the base in and carries the approvals over.
import { say, warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { hashText, withMarker } from '../../rules/protocol/marker.ts';
import { FORGE_LAG_LIMIT_MS } from '../../rules/readiness/reasons/mergeability.ts';
import { checkGates } from '../check-gates.ts';
import { type DeliveryPlan, deliver } from '../deliver.ts';
import { threadOf } from '../job.ts';
import { endTurn, type Journal, parkFor } from '../journal.ts';
import { checkProof } from '../proof/before-push.ts';
import { DELIVERY, passed } from '../shipment.ts';
import type { AtWork, InWorktree, Move, TurnSteps } from '../step.ts';
import { parkUnpushed } from '../steps/role-turn.ts';
import type { Committed, Turn } from '../turn-state.ts';
import { carriedApprovals } from './carry-over.ts';
import {
  conflictOf,
  failureOf,
  hasBaseMoved,
  isFromEarlierStart,
  isStillWanted,
  mergedTree,
  outputOf,
  pinBase,
  scanFailure,
  withOnBase,
} from './merging.ts';
import type { OnBase } from './state.ts';

const CARRIED = 'carried';
const LAG_PAUSE_MS = 30_000;

export const updateSteps: TurnSteps = {
  dropIfOvertaken(at) {
    const { shipment } = at.turn;
    if (shipment?.phase === 'pushed') return null;
    // Once the approval names the merge, that very commit is the one to push.
    const isCarried = shipment?.phase === 'gates' && shipment.passed.includes(CARRIED);
    const isOutdated = (hasBaseMoved(at) && !isCarried) || (shipment === null && isFromEarlierStart(at));
    return isStillWanted(at) && !isOutdated && shipment?.phase !== 'behind' ? null : endTurn(at.journal);
  },
  begin: (at) => pinBase({ ...at, turn: { ...at.turn, scratch: [worktreeOf(at)] } }),
  worktree: (at) => mergedTree(at, worktreeOf(at).name),
  finish: mergeBase,
};

/** Not the executor's own, whose leftovers would ride along under the old approval. */
function worktreeOf({ job }: AtWork): Turn['scratch'][number] {
  return { name: `update-${job.ref.number}`, leftovers: 'discard' };
}

function mergeBase(at: InWorktree): Move {
  const { job, journal, turn } = at;
  const { onBase, shipment, base, branch } = turn;
  if (!onBase) return endTurn(journal);
  if (onBase.failure) return scanFailure(at, onBase.failure) ?? handToExecutor(at, onBase.failure);
  const failure =
    shipment?.phase === 'refused' ? failureOf(at, shipment.problem, shipment.output) : conflictOf(at);
  if (failure) return act([], withOnBase(at, { failure }));
  if (shipment?.phase === 'unchanged') {
    const reason = `the head has all of ${base}, yet the forge calls it behind`;
    return job.now < onBase.since + FORGE_LAG_LIMIT_MS
      ? { kind: 'wait', reason, until: job.now + LAG_PAUSE_MS, isBusy: false }
      : parkFor(journal, reason);
  }

  const plan: DeliveryPlan = { message: `Merge ${base} into ${branch}`, giveUp: parkUnpushed(journal) };
  const checking =
    shipment?.phase === 'gates' &&
    (checkGates(at, shipment) ?? checkProof(at, shipment) ?? carryOver(at, onBase, shipment));
  const approval = onBase.isSameChange
    ? 'carried the approval over'
    : 'it needs a review, as its change differs';
  const done = say(
    'updated',
    `merged ${base} at ${shortSha(onBase.commit)} in, and ${approval}`,
    threadOf(job),
  );
  return checking || (deliver(at, plan) ?? endTurn({ ...journal, misses: null }, [done]));
}

/** The approvals go first, so that no runner ever sees the new head without them and pays for a review. */
function carryOver(at: InWorktree, onBase: OnBase, merge: Committed): Act<Journal> | null {
  const { change, isSameChange } = onBase;
  if (isSameChange === false || merge.passed.includes(CARRIED)) return null;
  if (isSameChange) return act(carriedApprovals(at, merge), passed(at, merge, CARRIED), DELIVERY);
  // A commit hook may have rewritten files, and then the merge holds what nobody has reviewed.
  const { workdir, start } = at.checkout;
  const request = { workdir, from: onBase.commit, to: change ? merge.head : start, sinceMergeBase: true };
  return ask(
    [{ type: 'diff', request }],
    (diff) =>
      withOnBase(
        at,
        change ? { isSameChange: hashOfChange(diff) === change } : { change: hashOfChange(diff) },
      ),
    DELIVERY,
  );
}

/** Leaves out what the base's own commits shift: line numbers, context and the ids of files. */
function hashOfChange(diff: string): string {
  return hashText(
    JSON.stringify(diff.split('\n').filter((line) => !/^(?: |@@|index |similarity |$)/.test(line))),
  );
}

function handToExecutor(
  { job, journal, turn }: InWorktree,
  failure: NonNullable<OnBase['failure']>,
): Act<Journal> {
  const number = threadOf(job);
  const head = turn.head ?? '';
  const headline = `could not merge ${turn.base} into ${shortSha(head)}, because ${failure.problem}`;
  const body = withMarker(
    `[executor] Code ${headline}. That is now the executor's.\n\n${outputOf(failure)}`,
    {
      id: `unmerged-${head}`,
      kind: 'notice',
      head,
      unmerged: true,
    },
  );
  return endTurn(journal, [{ type: 'comment', number, body }, warn('not-updated', headline, number)]);
}
