// What a job does about the approval of a contributor's head.
import type { Effect } from '../../engine/effects.ts';
import { typedApproval } from '../../rules/protocol/acknowledgement.ts';
import { approvalsOn, whyUnapproved } from '../../rules/protocol/contribution.ts';
import { isContribution, type Job } from '../job.ts';
import { notice } from '../notice.ts';
import type { Turn } from '../turn-state.ts';

/** Whether the turn has to end, because it would read or run more than the operator has approved. */
export function lacksApproval(job: Job, turn: Turn): boolean {
  const { open, config, run } = job;
  if (open === null || !isContribution(job)) return turn.isContribution === true;
  const isTheSame = turn.isContribution && turn.head === open.snapshot.pull.head;
  return !isTheSame || !run.isContained || whyUnapproved(open.snapshot, config) !== null;
}

/** Once for each approval that does not hold, however often the contributor pushes. */
export function tellOfLapse(job: Job): Effect[] | null {
  const { open, config } = job;
  if (open === null || open.ready || !isContribution(job)) return null;
  const why = whyUnapproved(open.snapshot, config);
  const last = approvalsOn(open.snapshot, config).at(-1);
  if (why === null || last === undefined) return null;
  const cause =
    typedApproval(last.text)?.commit === null
      ? `Comment ${last.id} approves nothing, because it names no commit`
      : `The approval in comment ${last.id} does not cover this pull request as it now stands`;
  return notice(job, `lapsed-${last.id}`, `Not ready to merge. ${cause}: ${why}.`, { isUrgent: true });
}
