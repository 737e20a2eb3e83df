import { say } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { UsageError } from '../../model/errors.ts';
import type { Budget } from '../../rules/config/config.ts';
import { listFiles } from '../../rules/findings/fix-plan.ts';
import { EMPTY_LEDGER, type Ledger, toFix } from '../../rules/findings/ledger.ts';
import { counted } from '../../rules/text/counted.ts';
import { type BranchState, changedAmong, changedSince } from './branch-state.ts';
import { type BranchJournal, keepsItsEdits, type Run } from './journal.ts';
import { isHeadReviewed } from './review.ts';

const DEFAULT_MAX_REVIEWS = 3;

/** What one `agent-loop greploop` asks for. */
export interface GreploopRequest {
  /** Letters, digits and dashes, and different for each command. */
  id: string;
  base: string | null;
  reviewer?: string;
  maxReviews: number | null;
  turnedDown: string[];
  answer: string | null;
  budget: Budget;
  commitTimeoutMs: number;
  signOff?: boolean;
  /** A fix to a script that one of them runs is flagged. */
  gates?: Run['gates'];
}

/** Takes a command's options in: it resumes the run that is about this very commit, or starts one. */
export function begin(
  state: BranchState,
  journal: BranchJournal,
  request: GreploopRequest,
): Act<BranchJournal> {
  const last = journal.run && isAboutSameWork(journal.run, state, request) ? journal.run : null;
  refuseDirt(state, last);
  const turnedDown = [...new Set([...journal.turnedDown, ...request.turnedDown])];
  const hasNewRefusal = turnedDown.length > journal.turnedDown.length;
  const run = last ? resumed(last, state, request, hasNewRefusal) : started(state, request);

  const progress = last ? `resuming after ${run.reviews.length} of` : 'starting, with';
  const notice = say(
    'greploop-started',
    `${state.place.branch}: ${progress} at most ${counted(run.cap, 'review')}`,
  );
  return act([notice], { ...journal, requestId: request.id, turnedDown, run });
}

function isAboutSameWork(run: Run, { head }: BranchState, { base, reviewer }: GreploopRequest): boolean {
  const isUnfinished = run.reviews.length > 0 && run.outcome !== 'complete' && run.outcome !== 'discrepancy';
  return (
    head === run.head && reviewer === run.reviewer && (base === run.base || (base === null && isUnfinished))
  );
}

function refuseDirt(state: BranchState, last: Run | null): void {
  // Cut off in the middle of a fix: the edits are its own.
  if (last?.round && last.outcome === null) return;
  const unknown = changedSince(last?.knownChanges ?? [], state);
  if (unknown.length === 0) return;
  throw new UsageError(
    `the worktree is dirty, with uncommitted changes in ${listFiles(unknown)}: commit or stash them yourself, then run greploop again`,
  );
}

function started({ head, setup }: BranchState, request: GreploopRequest): Run {
  return {
    id: request.id,
    base: request.base,
    reviewer: request.reviewer,
    head,
    setup,
    cap: request.maxReviews ?? DEFAULT_MAX_REVIEWS,
    extensions: [],
    budget: request.budget,
    commitTimeoutMs: request.commitTimeoutMs,
    signOff: request.signOff,
    gates: request.gates,
    ledger: EMPTY_LEDGER,
    reviews: [],
    earlierRun: null,
    isLedgerShown: true,
    round: null,
    turn: 1,
    spends: [],
    answers: request.answer === null ? [] : [request.answer],
    patches: [],
    notes: [],
    knownChanges: [],
    stops: [],
    outcome: null,
  };
}

function resumed(run: Run, state: BranchState, request: GreploopRequest, hasNewRefusal: boolean): Run {
  // A round that was agreed to still gets its review, also when the first command line is given again.
  const agreed = run.reviews.length + Number(run.round !== null || !isHeadReviewed(run));
  const cap = Math.max(request.maxReviews ?? run.cap, Math.min(agreed, run.cap));
  const isBriefNew = hasNewRefusal || request.answer !== null;
  const next: Run = {
    ...run,
    cap,
    extensions: cap > run.cap ? [...run.extensions, { from: run.cap, to: cap }] : run.extensions,
    budget: request.budget,
    commitTimeoutMs: request.commitTimeoutMs,
    signOff: request.signOff,
    gates: request.gates,
    answers: request.answer === null ? run.answers : [...run.answers, request.answer],
    turn: run.turn + Number(isBriefNew),
  };
  if (hasNewRefusal) {
    next.ledger = withoutFixRulings(run.ledger);
    next.round = run.round && { ...run.round, isReported: false, plan: null };
  }
  if (run.outcome === null) return next;
  const kept = keepsItsEdits(run) ? next.round : null;
  const round = kept && {
    ...kept,
    changedBefore: changedAmong(kept.changedBefore, state),
    refusals: kept.refusals.slice(-1),
  };
  // Only a user who has seen the report vouches for the setup; after a kill it may be an agent's.
  return { ...next, round, setup: state.setup, stops: [], outcome: null };
}

function withoutFixRulings(ledger: Ledger): Ledger {
  const open = new Set(toFix(ledger));
  return {
    ...ledger,
    entries: ledger.entries.map((entry) => (open.has(entry) ? { ...entry, ruling: null } : entry)),
  };
}
