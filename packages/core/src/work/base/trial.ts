// The gates on the merge of a head with today's base: no push and no model.
import { type Effect, say, warn } from '../../engine/effects.ts';
import { type Act, act, ask, type Wait } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { postedTrials, type TrialMark } from '../../rules/readiness/base/trials.ts';
import { NEW_CHECKOUT } from '../checkout.ts';
import { describeGateFailure, gatesOf, runGate } from '../gates.ts';
import { hasCi, threadOf } from '../job.ts';
import { endTurn, type Journal } from '../journal.ts';
import type { AtWork, InWorktree, TurnSteps } from '../step.ts';
import { worktreeName } from '../steps/role-turn.ts';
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
import { keyOfGateRun, redBaseNotice } from './red-base.ts';
import type { OnBase } from './state.ts';

const SETTLE = { ticks: 2, leastMs: 3000, mostMs: 60_000 };

export const trialSteps: TurnSteps = {
  dropIfOvertaken(at) {
    // A run that is going well is finished, or a busy base would never let one end.
    const isOutdated = hasBaseMoved(at) && (at.turn.onBase?.failure || at.turn.checkout.phase === 'prepare');
    return isStillWanted(at) && !isOutdated && !isFromEarlierStart(at) ? null : endTurn(at.journal);
  },
  begin: (at) => (at.turn.onBase ? null : (letBaseSettle(at) ?? pinBase(at))),
  worktree(at) {
    const { role, base, onBase } = at.turn;
    const name = worktreeName(role, at.job.ref.number);
    return onBase?.isAlone
      ? { name, branches: [base], commit: onBase.commit, leftovers: 'discard' }
      : mergedTree(at, name);
  },
  finish(at) {
    const { onBase } = at.turn;
    if (!onBase) return endTurn(at.journal);
    const { outcome, failure } = onBase;
    if (outcome && failure) return scanFailure(at, failure) ?? conclude(at, onBase, outcome);
    const conflict = conflictOf(at);
    return conflict
      ? act([], withOnBase(at, { failure: conflict, outcome: 'fails' }))
      : runNextGate(at, onBase);
  },
};

/** So that a burst of merges costs one run. */
function letBaseSettle({ job: { run, now }, turn }: AtWork): Wait | null {
  const quietMs = Math.min(Math.max((run.intervalMs ?? 0) * SETTLE.ticks, SETTLE.leastMs), SETTLE.mostMs);
  const until = (run.baseMovedAt ?? 0) + quietMs;
  return now < until ? { kind: 'wait', reason: `${turn.base} has just moved`, until, isBusy: true } : null;
}

function runNextGate(at: InWorktree, onBase: OnBase): Act<Journal> {
  const { job, turn, checkout } = at;
  const { commit, passed, isAlone } = onBase;
  const gate = gatesOf(job.config, hasCi(job)).find(({ name }) => !passed.includes(name));
  if (gate === undefined)
    return isAlone ? act([], withOnBase(at, { outcome: 'fails' })) : conclude(at, onBase, 'passes');
  const tree = `${turn.base} at ${shortSha(commit)}`;
  const opening = say(
    'base-trial',
    `trying ${isAlone ? `${tree} alone` : `the merge with ${tree}`}`,
    threadOf(job),
  );
  return ask(
    [...(passed.length === 0 ? [opening] : []), runGate(gate, checkout.workdir, job.config, threadOf(job))],
    (result) => {
      if (result.passed) return withOnBase(at, { passed: [...passed, gate.name] });
      const failure = failureOf(at, describeGateFailure(gate, result), `$ ${gate.command}\n${result.output}`);
      if (isAlone) return withOnBase(at, { failure, outcome: 'red' });
      const again = { ...at, turn: { ...turn, checkout: NEW_CHECKOUT } };
      return withOnBase(again, { failure, isAlone: true, passed: [] });
    },
    { role: turn.role, stage: 'finish' },
  );
}

function conclude(at: AtWork, { commit, failure }: OnBase, outcome: TrialMark['outcome']): Act<Journal> {
  const { job, journal, turn } = at;
  const { run, config, open } = job;
  const number = threadOf(job);
  const head = turn.head ?? '';
  const base = `${turn.base} at ${shortSha(commit)}`;
  const headline = {
    passes: `the gates pass on the merge of ${shortSha(head)} with ${base}`,
    fails: `the merge of ${shortSha(head)} with ${base} does not work: ${failure?.problem}`,
    red: `${base} fails by itself (${failure?.problem}), so the merge of ${shortSha(head)} with it cannot be judged`,
  }[outcome];
  const text = [
    `[executor] Code tried today's base: ${headline}.`,
    ...(failure
      ? [outputOf(failure), `It is tried again when ${turn.base} moves, or when you delete this comment.`]
      : []),
  ].join('\n\n');

  // The same news again changes the last post, so that nobody is mailed for each merge.
  const last = open ? postedTrials(open.conversation).at(-1) : undefined;
  const same =
    last?.outcome === outcome && (outcome === 'passes' || last.post.commit === head) ? last.post : null;
  const id = same?.marker?.id ?? `trial-${last?.post.id ?? 0}-${shortSha(head)}-${shortSha(commit)}`;
  const body = withMarker(text, { id, kind: 'notice', head, base: turn.base, trial: { commit, outcome } });
  const isNewlyRed = outcome === 'red' && !same;
  // The label is left alone while a trial is due, and a red base is told of once, not for each pull request.
  const isOperators = isNewlyRed || (outcome === 'passes' && hasBaseMoved(at) && open?.ready);
  const effects: (Effect | false | undefined)[] = [
    isNewlyRed && redBaseNotice(run.repo, turn.base, keyOfGateRun(commit, gatesOf(config, hasCi(job)))),
    isOperators && { type: 'add-label', number, label: config.needsOperatorLabel },
    same ? { type: 'edit-comment', id: same.id, body } : { type: 'comment', number, body },
    (outcome === 'passes' ? say : warn)(`base-${outcome}`, headline, number),
  ];
  return endTurn(
    { ...journal, misses: null },
    effects.flatMap((effect) => effect || []),
  );
}
