// One round, from its lease to its push: triage, fix, commit, gates.

import { say } from '../../engine/effects.ts';
import { type Act, act, type Turn, type Wait } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { toFix, untriaged } from '../../rules/findings/ledger.ts';
import { advanceCheckout } from '../../work/checkout.ts';
import { findRival, hasUnusedLaunch, openLaunch, released, renewed } from '../../work/lease.ts';
import { isIssueBudgetUsedUp } from '../../work/limits.ts';
import { endRound, type Round, type Rounds, withRound, worktreeOf } from './journal.ts';
import { entriesOf } from './record.ts';
import { closeRound } from './round-posts.ts';
import { ship } from './shipping.ts';
import type { Table } from './table.ts';
import { composeBrief } from './turns.ts';

/** Why no turn can start. What that means is for the loop around the rounds to say. */
export type Hindrance = { kind: 'rival'; until: number } | { kind: 'over-budget' } | { kind: 'head-missing' };

type Next = Act<Rounds> | Turn | Wait | Hindrance;
type Task = 'triage' | 'fix';

export function advanceRound(table: Table, rounds: Rounds, round: Round): Next {
  const { checkout, shipment } = round;
  const overtaken = dropIfOvertaken(table, rounds, round);
  if (overtaken) return overtaken;
  if (checkout.phase === 'missing') return { kind: 'head-missing' };

  const task = taskOf(round);
  const lease = holdLease(table, rounds, round, task);
  if (lease) return lease;
  if (task === null) {
    const isShipping = shipment !== null && shipment.phase !== 'pushed' && round.problem === null;
    return isShipping && checkout.phase === 'ready'
      ? ship(table, rounds, round, shipment, checkout)
      : closeRound(table, rounds, round);
  }
  if (checkout.phase !== 'ready') {
    const { branch, base } = table.snapshot.pull;
    const worktree = {
      name: worktreeOf(round),
      branches: [branch, base],
      commit: round.head,
      leftovers: 'keep' as const,
    };
    const plan = { worktree, config: table.config, work: { role: 'executor', stage: 'start' } as const };
    return advanceCheckout(checkout, plan, (next) => withRound(rounds, round, { checkout: next }));
  }
  if (round.brief) return { kind: 'turn', brief: round.brief };
  return act([], withRound(rounds, round, composeBrief(table, round, task, checkout)));
}

function taskOf({ ledger, shipment, problem, question }: Round): Task | null {
  if (problem !== null || question !== null || shipment !== null) return null;
  if (untriaged(ledger).length > 0) return 'triage';
  return toFix(ledger).length > 0 ? 'fix' : null;
}

function dropIfOvertaken({ snapshot, standing }: Table, rounds: Rounds, round: Round): Act<Rounds> | null {
  const { pull, branchHead } = snapshot;
  const { shipment } = round;
  if (entriesOf(standing.record, 'round').some(({ number }) => number >= round.number))
    return endRound(rounds, round);
  if (shipment?.phase === 'pushed') return null;
  const head = branchHead ?? pull.head;
  const isOurs = head === round.head || (shipment?.phase === 'gates' && head === shipment.head);
  if (isOurs && shipment?.phase !== 'behind') return null;
  const message = `the head is no longer ${shortSha(round.head)}, so round ${round.number} ends without a push`;
  return endRound(rounds, round, [say('round-dropped', message, pull.number)]);
}

/** Null while we alone hold the pull request, with an unused record if a launch is to come. */
function holdLease(
  { books, config, snapshot, now }: Table,
  rounds: Rounds,
  round: Round,
  task: Task | null,
): Next | null {
  const { launches } = rounds;
  const isHolding = launches.at(-1)?.state === 'open';
  const rival = findRival(books.logs, books.runner.id, now);
  if (rival && !isHolding) return { kind: 'rival', until: rival.launch.expires };
  if (rival?.outranksUs) return act([], { ...rounds, launches: released(launches) });
  if (rival)
    return {
      kind: 'wait',
      reason: 'another loop started at the same moment',
      until: rival.launch.expires,
      isBusy: false,
    };

  if (task !== null && !hasUnusedLaunch(launches)) {
    if (isIssueBudgetUsedUp(books.launches, config))
      return isHolding ? act([], { ...rounds, launches: released(launches) }) : { kind: 'over-budget' };
    const { branch } = snapshot.pull;
    const plan = {
      id: `${round.id}-${launches.length}`,
      role: 'executor' as const,
      task,
      head: round.head,
      branch,
      period: books.period,
    };
    const opened = openLaunch(launches, plan, now, config.turnTimeoutMs);
    return act([], { ...rounds, launches: opened }, { role: 'executor', stage: 'start' });
  }
  const longer = renewed(launches, now, config.turnTimeoutMs);
  return (
    longer && act([], { ...rounds, launches: longer }, { role: 'executor', stage: task ? 'start' : 'finish' })
  );
}
