// One round on a review bot's findings: triage, fix, push, and the posts that record it.

import { say } from '../../engine/effects.ts';
import { act } from '../../engine/loop.ts';
import type { Task } from '../../model/brief.ts';
import { shortSha } from '../../model/reason.ts';
import { toFix, untriaged } from '../../rules/findings/ledger.ts';
import { entriesOf } from '../bot/record.ts';
import type { InRound } from '../bot/review.ts';
import { acceptInRound, composeRoundBrief } from '../bot/round-brief.ts';
import { deliverFixes } from '../bot/round-delivery.ts';
import { closeRound } from '../bot/round-posts.ts';
import { endTurn, withTurn } from '../journal.ts';
import type { AtWork, TurnSteps } from '../step.ts';
import type { RoundTurn, Turn } from '../turn-state.ts';

export const roundSteps: TurnSteps = {
  dropIfOvertaken(at) {
    const { job, journal } = at;
    if (job.review === null) return endTurn(journal);
    const { turn } = inRound(at);
    const { round, shipment } = turn;
    const { pull, branchHead } = job.review.snapshot;
    if (entriesOf(job.review.status.record, 'round').some(({ number }) => number >= round.number))
      return endTurn(journal);
    if (turn.base !== pull.base)
      return act([], withTurn(journal, turn, { branch: pull.branch, base: pull.base }));
    if (shipment?.phase === 'pushed') return null;
    const head = branchHead ?? pull.head;
    const isOurs = head === turn.head || (shipment?.phase === 'gates' && head === shipment.head);
    if (isOurs && shipment?.phase !== 'behind') return null;
    const message = `the head is no longer ${shortSha(turn.head)}, so round ${round.number} ends without a push`;
    return endTurn(journal, [say('round-dropped', message, pull.number)]);
  },

  // Each round has its own, so that what one left unpushed is kept, and never gets into the next.
  worktree: ({ turn: { id, branch, base, head } }) => ({
    name: id,
    branches: [branch, base],
    commit: head ?? undefined,
    leftovers: 'keep',
  }),

  begin(at) {
    const { shipment, round } = inRound(at).turn;
    const isShipping = shipment !== null && shipment.phase !== 'pushed' && round.problem === null;
    return isShipping || taskOf(at.turn) !== null ? null : closeRound(inRound(at));
  },

  agent: {
    taskOf,
    brief: (at, task, materials) => composeRoundBrief(inRound(at), task, materials),
    accept: (turn, brief, result) => acceptInRound((turn as RoundTurn).round, brief, result),
  },

  finish: (at) => deliverFixes(inRound(at)) ?? closeRound(inRound(at)),
};

/** Only `startRound` makes a turn of this kind, and without its bot it is dropped before anything else. */
function inRound<At extends AtWork>(at: At): At & InRound {
  return at as At & InRound;
}

function taskOf({ round, shipment }: Turn): Task | null {
  if (round === null || round.problem !== null || round.question !== null || shipment !== null) return null;
  if (untriaged(round.ledger).length > 0) return 'triage';
  return toFix(round.ledger).length > 0 ? 'fix' : null;
}
