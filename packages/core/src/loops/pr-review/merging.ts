// After a pass or a stall: hand over, or merge. Only this code merges, and only what `assess` calls ready.

import { type Effect, say } from '../../engine/effects.ts';
import { act, ask } from '../../engine/loop.ts';
import { isGrave } from '../../model/finding.ts';
import { type Reason, shortSha } from '../../model/reason.ts';
import { assess } from '../../rules/readiness/assess.ts';
import { mergeMethodOf } from '../../rules/readiness/merge-method.ts';
import { tell } from '../../work/bot/outcome.ts';
import { reasonsOf } from '../../work/bot/reasons.ts';
import { entriesOf, findUnpostedRound } from '../../work/bot/record.ts';
import { resolveThreads } from '../../work/job-loop.ts';
import type { Journal } from '../../work/journal.ts';
import { DELIVERY } from '../../work/shipment.ts';
import { cleanGateTurn } from '../../work/steps/clean-gate.ts';
import { summarise } from '../../work/summarise.ts';
import { startTurn } from '../../work/turn.ts';
import { end, handOver, type Next, waitWithin } from './ending.ts';
import type { ReviewJob } from './read.ts';

export function conclude(job: ReviewJob, journal: Journal, kind: 'passed' | 'stalled'): Next {
  const { config, request } = job;
  const { snapshot, status, conversation, now, gaps } = job.review;
  const why = status.stage.reason;
  const mode = request.merge ?? config.autoMerge;
  const isToMerge = mode === 'anyway' || (mode === 'passed' && kind === 'passed');
  if (kind === 'stalled' && !isToMerge) return handOver(job, journal, 'stalled', why);

  const options = { botReasons: reasonsOf(status, isGrave), approval: 'bot' as const, gaps };
  const assessment = assess(snapshot, { kind: 'read', config }, now, options);
  const { reasons, notes } = assessment;
  const pending =
    resolveThreads({ ...job, open: { snapshot, ...assessment } }, journal) ??
    settle(job, journal, reasons, isToMerge);
  if (pending) return pending;

  const hasGateFailed = journal.gateFailedOn === snapshot.pull.head;
  const obstacle = summarise(reasons) + (hasGateFailed ? ' (it fails on a clean checkout)' : '');
  if (!isToMerge) {
    const reason =
      reasons.length === 0
        ? [`${why}, and it is ready to merge`, ...notes.map(({ message }) => message)].join('; ')
        : `${why}, but it is not ready to merge: ${obstacle}`;
    return handOver(job, journal, 'passed', reason, reasons.length === 0);
  }
  const refuse = (problem: string): Next =>
    handOver(job, journal, 'not-merged', problem.includes(why) ? problem : `${why}, but ${problem}`);
  if (reasons.length > 0) return refuse(obstacle);
  const wanted = notes.find(({ stopsMerge }) => stopsMerge);
  if (wanted) return refuse(wanted.message);
  // With a broken agent every pull request would stall, and `anyway` would merge them all.
  const round = entriesOf(status.record, 'round').findLast(({ head }) => head === snapshot.pull.head);
  if (kind === 'stalled' && round?.isBlocked)
    return refuse('"anyway" does not waive a round that the agent could not do');
  // Green checks prove little once the agent has edited what runs them.
  if (status.flags.length > 0) return refuse('a fix changed CI or agent config, which a person has to read');
  const unposted = findUnpostedRound(status.record, conversation, snapshot.pull);
  if (unposted !== null)
    return refuse(
      `round ${unposted} was cut off before it posted its flags and questions: run this again on its machine, or read its commit and merge by hand`,
    );
  if (journal.refusal !== null) return refuse(`the forge declined the merge: ${journal.refusal}`);
  const method = mergeMethodOf(config, request.repository);

  const { number, head } = snapshot.pull;
  // The engine reads again after this step, so the merge rests on a snapshot of a moment ago.
  if (journal.merging?.head !== head || journal.merging.why !== why)
    return act([], { ...journal, merging: { head, why, isAnyway: kind === 'stalled', isTold: false } });
  return ask(
    [{ type: 'merge', number, head, method }],
    (outcome) => (outcome.kind === 'done' ? journal : { ...journal, merging: null, refusal: outcome.reason }),
    DELIVERY,
  );
}

/** What can still be waited for or done about the reasons; null when nothing can. */
function settle(job: ReviewJob, journal: Journal, reasons: Reason[], isToMerge: boolean): Next | null {
  if (reasons.length === 0) return null;
  if (reasons.every(({ code }) => code === 'gate-not-quoted'))
    return journal.gateFailedOn === job.review.snapshot.pull.head
      ? null
      : startTurn(journal, cleanGateTurn(job));
  // A check that has not even appeared may never come, and only a merge depends on knowing.
  const isWorthAWait = ({ owner, code }: Reason): boolean =>
    owner === 'wait' && (isToMerge || code !== 'ci-not-started');
  const waits = reasons.filter(({ code }) => code !== 'gate-not-quoted');
  if (!waits.every(isWorthAWait)) return null;
  return waitWithin(
    job,
    journal,
    'merge',
    summarise(waits),
    Math.min(...waits.map(({ until }) => until ?? Number.POSITIVE_INFINITY)),
  );
}

export function afterMerge(job: ReviewJob, journal: Journal): Next {
  const { config, request, isBranchNeeded } = job;
  const { snapshot } = job.review;
  const { number, head, branch } = snapshot.pull;
  const { merging } = journal;
  if (merging?.head !== head) return end(job, 'merged', 'it was merged already');
  const reason = merging.isAnyway
    ? `without a pass, because merging is set to "anyway": ${merging.why}`
    : merging.why;
  if (merging.isTold) return end(job, 'merged', reason);
  // A branch that has moved on holds work that the merge did not take.
  const isSpent =
    snapshot.branchHead === head && branch !== request.repository.defaultBranch && !isBranchNeeded;
  const effects: Effect[] = [
    ...(tell(job, 'merged', reason, 'merged') ?? []),
    { type: 'remove-label', number, label: config.needsOperatorLabel },
    say('merged', `merged ${shortSha(head)}`, number),
    ...(isSpent ? [{ type: 'delete-branch' as const, branch }] : []),
  ];
  return act(effects, { ...journal, merging: { ...merging, isTold: true } });
}
