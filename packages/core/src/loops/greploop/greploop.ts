import type { Loop } from '../../engine/loop.ts';
import { UsageError } from '../../model/errors.ts';
import type { LocalPorts } from '../../ports/ports.ts';
import { wasPaidFor } from '../../rules/budgets/budget.ts';
import { begin, type GreploopRequest } from './begin.ts';
import { type BranchPlace, type BranchState, readBranchState } from './branch-state.ts';
import { decide } from './decide.ts';
import { BLANK, type BranchJournal, FORMAT, type Running, withRun } from './journal.ts';
import type { GreploopReport } from './report.ts';
import { recordCommit } from './round.ts';
import { acceptResult } from './turns.ts';

export type { GreploopReport, GreploopRequest };

/**
 * Review, triage, fix and review again, in the user's own checkout. Without a request it carries on
 * with whatever the last one asked for.
 */
export function createGreploop(
  place: BranchPlace,
  request?: GreploopRequest,
): Loop<BranchState, BranchJournal, GreploopReport, LocalPorts> {
  return {
    key: ['greploop', place.root, place.branch],
    format: FORMAT,
    blank: BLANK,
    read: (ports, journal) => readBranchState(ports.checkoutEdits, place, journal),
    decide(state, journal) {
      if (state.ownCommit) return recordCommit(state, running(journal), state.ownCommit);
      if (request && request.id !== journal.requestId) return begin(state, journal, request);
      return decide(state, running(journal));
    },
    accept: (journal, brief, result) => acceptResult(running(journal), brief, result),
    charge(journal, { spend, counts }) {
      const current = running(journal);
      if (!counts && !wasPaidFor(spend)) return journal;
      return withRun(current, { spends: [...current.run.spends, spend] });
    },
  };
}

function running(journal: BranchJournal): Running {
  const { run } = journal;
  if (run === null)
    throw new UsageError('this branch has no greploop to continue: run `agent-loop greploop`');
  return { ...journal, run };
}
