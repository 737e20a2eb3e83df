// After a pass or a stall: hand over, or merge. Only this code merges, and only what `assess` calls ready.

import { type Effect, say } from '../../engine/effects.ts';
import { act, ask, type Work } from '../../engine/loop.ts';
import { isGrave } from '../../model/finding.ts';
import { type Reason, shortSha } from '../../model/reason.ts';
import type { MergeMethod } from '../../ports/forge.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { assess } from '../../rules/readiness/assess.ts';
import { advanceCheckout, NEW_CHECKOUT } from '../../work/checkout.ts';
import { runGate } from '../../work/gates.ts';
import { summarise } from '../issues/need.ts';
import { end, handOver, type Next, tell, waitWithin } from './ending.ts';
import { reasonsOf } from './reasons.ts';
import { entriesOf, findUnpostedRound } from './record.ts';
import type { Journal, Situation } from './situation.ts';

const WORK: Work = { role: 'executor', stage: 'finish' };
const PREFERRED_METHODS: MergeMethod[] = ['merge', 'squash', 'rebase'];

export function conclude(situation: Situation, journal: Journal, kind: 'passed' | 'stalled'): Next {
  const { snapshot, standing, config, request, now, gaps } = situation;
  const why = standing.stage.reason;
  const mode = request.merge ?? config.autoMerge;
  const isToMerge = mode === 'anyway' || (mode === 'passed' && kind === 'passed');
  if (kind === 'stalled' && !isToMerge) return handOver(situation, journal, 'stalled', why);

  const options = { botReasons: reasonsOf(standing, isGrave), approval: 'bot' as const, gaps };
  const { reasons } = assess(snapshot, { kind: 'read', config }, now, options);
  const pending = settle(situation, journal, reasons, isToMerge);
  if (pending) return pending;

  const hasGateFailed = journal.gate?.head === snapshot.pull.head && journal.gate.hasPassed === false;
  const obstacle = summarise(reasons) + (hasGateFailed ? ' (it fails on a clean checkout)' : '');
  if (!isToMerge) {
    const reason =
      reasons.length === 0
        ? `${why}, and it is ready to merge`
        : `${why}, but it is not ready to merge: ${obstacle}`;
    return handOver(situation, journal, 'passed', reason, reasons.length === 0);
  }
  const refuse = (problem: string): Next =>
    handOver(situation, journal, 'not-merged', problem.includes(why) ? problem : `${why}, but ${problem}`);
  if (reasons.length > 0) return refuse(obstacle);
  // With a broken agent every pull request would stall, and `anyway` would merge them all.
  const round = entriesOf(standing.record, 'round').findLast(({ head }) => head === snapshot.pull.head);
  if (kind === 'stalled' && round?.isBlocked)
    return refuse('"anyway" does not waive a round that the agent could not do');
  // Green checks prove little once the agent has edited what runs them.
  if (standing.flags.length > 0)
    return refuse('a fix changed CI or agent config, which a person has to read');
  const unposted = findUnpostedRound(standing.record, situation.conversation, snapshot.pull);
  if (unposted !== null)
    return refuse(
      `round ${unposted} was cut off before it posted its flags and questions: run this again on its machine, or read its commit and merge by hand`,
    );
  if (journal.refusal !== null) return refuse(`the forge declined the merge: ${journal.refusal}`);
  const allowed = request.repository.mergeMethods;
  const method = config.mergeMethod ?? PREFERRED_METHODS.find((each) => allowed.includes(each)) ?? 'merge';

  const { number, head } = snapshot.pull;
  // The engine reads again after this step, so the merge rests on a snapshot of a moment ago.
  if (journal.merging?.head !== head || journal.merging.why !== why)
    return act([], { ...journal, merging: { head, why, isAnyway: kind === 'stalled', isTold: false } });
  return ask(
    [{ type: 'merge', number, head, method }],
    (outcome) => (outcome.kind === 'done' ? journal : { ...journal, merging: null, refusal: outcome.reason }),
    WORK,
  );
}

/** What can still be waited for or done about the reasons; null when nothing can. */
function settle(situation: Situation, journal: Journal, reasons: Reason[], isToMerge: boolean): Next | null {
  if (reasons.length === 0) return null;
  if (reasons.every(({ code }) => code === 'gate-not-quoted')) return checkGate(situation, journal);
  // A check that has not even appeared may never come, and only a merge depends on knowing.
  const isWorthAWait = ({ owner, code }: Reason): boolean =>
    owner === 'wait' && (isToMerge || code !== 'ci-not-started');
  const waits = reasons.filter(({ code }) => code !== 'gate-not-quoted');
  if (!waits.every(isWorthAWait)) return null;
  return waitWithin(
    situation,
    journal,
    'merge',
    summarise(waits),
    Math.min(...waits.map(({ until }) => until ?? Number.POSITIVE_INFINITY)),
  );
}

/** Without CI, `gate` has to pass on a clean checkout of the head. Null once it has failed. */
function checkGate({ snapshot, config }: Situation, journal: Journal): Next | null {
  const { number, head, branch, base } = snapshot.pull;
  const gate = journal.gate?.head === head ? journal.gate : { head, checkout: NEW_CHECKOUT, hasPassed: null };
  const { checkout } = gate;
  const name = `bot-${number}-gate`;
  if (config.gate === null || checkout.phase === 'missing') return null;
  if (gate.hasPassed !== null) {
    if (checkout.phase === 'ready')
      return act([{ type: 'remove', request: { name, leftovers: 'discard' } }], {
        ...journal,
        gate: { ...gate, checkout: NEW_CHECKOUT },
      });
    const body = withMarker(`[executor] Gate on ${shortSha(head)}: passed`, {
      id: `bot-gate-${head}`,
      kind: 'notice',
      head,
      gate: 'passed',
    });
    return gate.hasPassed ? act([{ type: 'comment', number, body }], journal) : null;
  }
  if (checkout.phase !== 'ready') {
    const worktree = { name, branches: [branch, base], commit: head, leftovers: 'discard' as const };
    return advanceCheckout(checkout, { worktree, config, work: WORK }, (next) => ({
      ...journal,
      gate: { ...gate, checkout: next },
    }));
  }
  return ask(
    [
      say('gate', `running gate: ${config.gate}`, number),
      runGate({ name: 'gate', command: config.gate }, checkout.workdir, config),
    ],
    ({ passed }) => ({ ...journal, gate: { ...gate, hasPassed: passed } }),
    WORK,
  );
}

export function afterMerge(situation: Situation, journal: Journal): Next {
  const { snapshot, config, request } = situation;
  const { number, head, branch } = snapshot.pull;
  const { merging } = journal;
  if (merging?.head !== head) return end(situation, 'merged', 'it was merged already');
  const reason = merging.isAnyway
    ? `without a pass, because merging is set to "anyway": ${merging.why}`
    : merging.why;
  if (merging.isTold) return end(situation, 'merged', reason);
  // A branch that has moved on holds work that the merge did not take.
  const isSpent = snapshot.branchHead === head && branch !== request.repository.defaultBranch;
  const effects: Effect[] = [
    ...(tell(situation, 'merged', reason, 'merged') ?? []),
    { type: 'remove-label', number, label: config.needsOperatorLabel },
    say('merged', `merged ${shortSha(head)}`, number),
    ...(isSpent ? [{ type: 'delete-branch' as const, branch }] : []),
  ];
  return act(effects, { ...journal, merging: { ...merging, isTold: true } });
}
