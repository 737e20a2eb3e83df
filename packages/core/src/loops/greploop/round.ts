import { say, warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import type { CommitFacts, EditsCommitOutcome } from '../../ports/checkout-edits.ts';
import {
  describeLeftAlone,
  filesByFinding,
  listFiles,
  namedBy,
  planFix,
} from '../../rules/findings/fix-plan.ts';
import { describeKind } from '../../rules/findings/flags.ts';
import { inspectFix } from '../../rules/findings/inspect-fix.ts';
import { recordFix, recordRulings, toFix } from '../../rules/findings/ledger.ts';
import { DELIVERY, MAX_SETBACKS } from '../../work/shipment.ts';
import { type BranchState, changedAmong, changedSince, messageOf, subjectOf } from './branch-state.ts';
import { type BranchJournal, type BranchRound, type Running, type Stop, withRun } from './journal.ts';
import { describeFinding } from './ledger-lines.ts';

export function openRound({ changes }: BranchState, journal: Running): Act<BranchJournal> {
  const changedBefore = changes.map(({ path }) => path);
  const round = {
    changedBefore,
    files: [],
    fixes: [],
    isReported: false,
    message: journal.run.reviewer && 'address review feedback',
    refusals: [],
    plan: null,
    commit: null,
  };
  return act([], withRun(journal, { round }));
}

export function stop(journal: Running, ...stops: Stop[]): Act<BranchJournal> {
  return act([], withRun(journal, { stops }));
}

/** From the agent's report of its fixes to their commit. It is the user's own checkout, so gates and push are theirs. */
export function deliverRound(state: BranchState, journal: Running, round: BranchRound): Act<BranchJournal> {
  const { plan } = round;
  const changed = plan ? changedSince(plan.stamps, state) : round.changedBefore;
  const notOurs = namedBy(round.files, changed);
  if (notOurs.length > 0) {
    const message = `${listFiles(notOurs)} changed under the loop, so the fixes are applied but not committed`;
    return stop(journal, { code: 'files-changed', message });
  }
  if (!plan) return planRound(state, journal, round);
  if (plan.aside.length > 0) return setAside(journal, round, plan);
  const paths = changedAmong(plan.commit, state);
  if (paths.length === 0) {
    const message = 'the round made no commit: the agent reported no file that it changed';
    const stops: Stop[] = toFix(journal.run.ledger).length > 0 ? [{ code: 'no-commit', message }] : [];
    return act([], withRun(journal, { round: null, stops }));
  }
  const { head, setup, signOff, commitTimeoutMs: timeoutMs } = journal.run;
  const request = { paths, message: messageOf(round), signOff, expected: { head, setup }, timeoutMs };
  return ask(
    [{ type: 'commitEdits', port: 'checkoutEdits', request }],
    (outcome) => afterCommit(journal, round, outcome),
    DELIVERY,
  );
}

function planRound(state: BranchState, journal: Running, round: BranchRound): Act<BranchJournal> {
  const { run } = journal;
  const findings = toFix(run.ledger).map((entry) => entry.finding);
  const reported = { findings, files: changedAmong(round.files, state), fixes: round.fixes };
  const { weakenings, flags } = inspectFix(state.reportedDiff, run.gates);
  const { commit, aside, rulings } = planFix({ ...reported, weakenings });
  // A later review may simply miss such a finding, which would then pass for confirmed gone.
  const owned = filesByFinding(reported);
  const untouched = findings
    .filter(({ id }) => commit.length > 0 && owned.get(id)?.length === 0)
    .map(
      (finding) => `no changed file belongs to the fix of ${describeFinding(finding)}: check that it is gone`,
    );
  const flagged = flags
    .filter(({ path }) => commit.includes(path))
    .map(({ kind, path }) => `a fix ${describeKind(kind)} (${path}): read it before you push`);
  return act(
    [],
    withRun(journal, {
      ledger: recordRulings(run.ledger, rulings),
      notes: [...new Set([...run.notes, ...flagged, ...untouched])],
      round: { ...round, plan: { commit, aside, stamps: state.changes } },
    }),
  );
}

function setAside(
  journal: Running,
  round: BranchRound,
  plan: NonNullable<BranchRound['plan']>,
): Act<BranchJournal> {
  const { run } = journal;
  return ask(
    [
      warn('set-aside', `a fix weakens a check, so ${listFiles(plan.aside)} is set aside as a patch`),
      {
        type: 'setAside',
        port: 'checkoutEdits',
        request: { name: `${run.id}-${run.turn}`, paths: plan.aside },
      },
    ],
    (path) =>
      withRun(journal, {
        patches: [...run.patches, { review: run.reviews.length, path }],
        round: { ...round, plan: { ...plan, aside: [] } },
      }),
  );
}

function afterCommit(journal: Running, round: BranchRound, outcome: EditsCommitOutcome): BranchJournal {
  if (outcome.kind === 'committed') return withRun(journal, { round: { ...round, commit: outcome.head } });
  if (outcome.kind === 'changed') {
    const message = "HEAD, or git's config or hooks, changed during the commit, so it was not made";
    return withRun(journal, { stops: [{ code: 'setup-changed', message }] });
  }
  const refusals = [...round.refusals, outcome.output];
  const message = `a git hook refused the fixes ${refusals.length} times: ${outcome.output}`;
  return withRun(journal, {
    round: { ...round, refusals, isReported: false, plan: null },
    stops: refusals.length <= MAX_SETBACKS ? [] : [{ code: 'hook-refused', message }],
  });
}

export function recordCommit(
  state: BranchState,
  journal: Running,
  { diff }: CommitFacts,
): Act<BranchJournal> {
  const { head, changes } = state;
  const others = changes.map(({ path }) => path);
  return act(
    [
      say('committed', `committed ${head.slice(0, 7)} ${subjectOf(journal.run.round)}`),
      ...(others.length > 0 ? [warn('left-alone', describeLeftAlone(others))] : []),
    ],
    withRun(journal, {
      head,
      ledger: recordFix(journal.run.ledger, { commit: head, diff }),
      round: null,
      knownChanges: changes,
    }),
  );
}
