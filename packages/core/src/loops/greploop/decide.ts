import { type Effect, say } from '../../engine/effects.ts';
import { type Act, act, type Step } from '../../engine/loop.ts';
import type { Brief } from '../../model/brief.ts';
import { EXIT } from '../../model/errors.ts';
import { isUsedUp } from '../../rules/budgets/budget.ts';
import { DEFAULT_CONFIG } from '../../rules/config/config.ts';
import { describeBudget } from '../../rules/config/quantities.ts';
import { listFiles } from '../../rules/findings/fix-plan.ts';
import { REVIEW_BOT_CONFIG } from '../../rules/findings/flag-patterns.ts';
import { addFindings, latestEntries, toFix, untriaged } from '../../rules/findings/ledger.ts';
import { stopSignals } from '../../rules/findings/stop-signals.ts';
import { SUMMARY_PATH, summaryFinding } from '../../work/summary-finding.ts';
import type { BranchState } from './branch-state.ts';
import {
  type BranchJournal,
  keepsItsEdits,
  type Run,
  type RunEnding,
  type Running,
  type Stop,
  withRun,
} from './journal.ts';
import { describeLedger } from './ledger-lines.ts';
import { type GreploopReport, reportOf } from './report.ts';
import { describeReport, headlineOf } from './report-text.ts';
import { hasLowConfidence, isHeadReviewed, paidReviewOf, reviewHead } from './review.ts';
import { deliverRound, openRound, stop } from './round.ts';
import { briefToFix, briefToTriage } from './turns.ts';

type BranchStep = Step<BranchJournal, GreploopReport>;

export function decide(state: BranchState, journal: Running): BranchStep {
  const { run } = journal;
  if (run.outcome !== null) return end(state, run, run.outcome);
  const disturbance = disturbanceOf(state, run);
  if (disturbance) return finish(state, withRun(journal, { stops: [disturbance, ...run.stops] }), 'stopped');
  if (run.stops.length > 0) return finish(state, journal, 'stopped');

  if (!isHeadReviewed(run))
    return (
      (paidReviewOf(journal) ? null : overBudget(journal)) ??
      unsettledConfig(state, journal) ??
      reviewHead(journal)
    );
  if (untriaged(run.ledger).length > 0) return turn(journal, briefToTriage(state.place, journal));
  if (!run.isLedgerShown) return showLedger(journal);
  if (run.round?.isReported) return deliverRound(state, journal, run.round);
  if (toFix(run.ledger).length === 0) return withNothingToFix(state, journal);
  if (run.round) return turn(journal, briefToFix(state.place, journal));

  const signals = stopSignals(run.ledger);
  if (signals.length > 0) return stop(journal, ...signals);
  return run.reviews.length >= run.cap ? finish(state, journal, 'capped') : openRound(state, journal);
}

function disturbanceOf({ branch, head, setup, place }: BranchState, run: Run): Stop | null {
  if (setup !== run.setup) {
    return { code: 'setup-changed', message: "git's config or hooks changed while the loop ran" };
  }
  if (branch === place.branch && head === run.head) return null;
  const message = `HEAD moved under the loop, from ${run.head.slice(0, 7)} on ${place.branch} to ${head.slice(0, 7)} on ${branch ?? 'no branch'}`;
  return { code: 'branch-moved', message };
}

function overBudget(journal: Running): Act<BranchJournal> | null {
  const { budget, spends } = journal.run;
  if (!isUsedUp(budget, spends, DEFAULT_CONFIG.issueBudget)) return null;
  return stop(journal, { code: 'budget', message: `issue-budget (${describeBudget(budget)}) is used up` });
}

/** The reviewer may read its config from the worktree, where an edit that nobody reported would soften it. */
function unsettledConfig({ changes }: BranchState, journal: Running): Act<BranchJournal> | null {
  const paths = changes.map(({ path }) => path).filter((path) => REVIEW_BOT_CONFIG.test(path));
  if (paths.length === 0 || journal.run.reviewer) return null;
  const message = `a review bot's config has uncommitted changes (${listFiles(paths)}), so no review is asked for`;
  return stop(journal, { code: 'files-changed', message });
}

function turn(journal: Running, brief: Brief): BranchStep {
  return overBudget(journal) ?? { kind: 'turn', brief };
}

function showLedger(journal: Running): Act<BranchJournal> {
  const { ledger } = journal.run;
  const lines = describeLedger(ledger);
  const shown = say('ledger', [`ledger after review ${ledger.reviews}:`, ...lines].join('\n'));
  return act(lines.length > 0 ? [shown] : [], withRun(journal, { isLedgerShown: true }));
}

function withNothingToFix(state: BranchState, journal: Running): BranchStep {
  const { run } = journal;
  if (run.patches.some(({ review }) => review === run.reviews.length)) {
    return stop(journal, { code: 'no-commit', message: 'the round made no commit: every fix was set aside' });
  }
  if (!hasLowConfidence(run)) return finish(state, journal, 'complete');
  const findings = latestEntries(run.ledger).map((entry) => entry.finding);
  const summary = run.reviews.at(-1)?.summary;
  if (!summary || findings.some(({ path }) => path === SUMMARY_PATH)) {
    return finish(state, journal, 'discrepancy');
  }
  return act([], withRun(journal, { ledger: addFindings(run.ledger, [summaryFinding(summary, findings)]) }));
}

function finish(state: BranchState, journal: Running, outcome: RunEnding): Act<BranchJournal> {
  const ended = withRun(journal, { outcome, knownChanges: knownChangesOf(state, journal.run) });
  const { run } = ended;
  if (outcome === 'complete' || outcome === 'discrepancy') return act([], ended);
  const report = reportOf(state, run, outcome);
  const isQuestion = outcome === 'capped' || run.stops.some(({ code }) => code === 'question');
  const notify: Effect = {
    type: 'notify',
    notification: {
      id: `greploop-${run.id}-${run.turn}-${run.stops[0]?.code ?? outcome}`,
      event: isQuestion ? 'question' : 'stalled',
      text: `greploop on ${report.branch}. ${headlineOf(report)}\n${report.recommendation}`,
      url: null,
    },
  };
  return act([notify], ended);
}

/** Edits that the loop cannot vouch for are the user's to sort out before it runs again. */
function knownChangesOf({ changes }: BranchState, run: Run): Run['knownChanges'] {
  return keepsItsEdits(run) ? changes : run.knownChanges;
}

function end(state: BranchState, run: Run, outcome: RunEnding): BranchStep {
  const report = reportOf(state, run, outcome);
  const exitCode = outcome === 'capped' || outcome === 'stopped' ? EXIT.workLeft : EXIT.done;
  return { kind: 'end', exitCode, text: describeReport(report), ending: report };
}
