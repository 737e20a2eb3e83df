// A head that has no verdicts gets them from code, whoever pushed it.
import { proofMissing, proverOf } from '../../rules/proof/reasons.ts';
import type { Job } from '../job.ts';
import { endTurn, withoutTurn } from '../journal.ts';
import type { AtWork, Move, TurnSteps } from '../step.ts';
import { prove } from './prove.ts';
import { earlierProof, factsOf } from './sources.ts';

export function lacksVerdicts({ open }: Job): boolean {
  return open?.reasons.some(proofMissing) ?? false;
}

/** The prover has trees of its own, so the turn ends before it would get a worktree. */
export const proveSteps: TurnSteps = {
  dropIfOvertaken({ job, journal, turn }) {
    return lacksVerdicts(job) && job.open?.snapshot.pull.head === turn.head ? null : endTurn(journal);
  },
  worktree: ({ turn }) => ({ name: turn.id, branches: [turn.branch], leftovers: 'discard' }),
  begin: proveHead,
  finish: proveHead,
};

function proveHead(at: AtWork): Move {
  const { job, journal } = at;
  const facts = factsOf(job);
  const earlier = earlierProof(at);
  if (facts === null || earlier === null) return endTurn(journal);
  const { checks, flags, lacksCommands } = earlier;
  return prove(at, {
    head: facts.snapshot.pull.head,
    checks,
    flags,
    lacksCommands,
    prover: proverOf(facts),
    next: withoutTurn,
  });
}
