import { deadlineAfter, type Reason } from '../../../model/reason.ts';
import { checksEndedAt } from '../ci.ts';
import type { Facts } from '../facts.ts';
import { missingApprovals } from '../reviews.ts';

/** The forge's verdict follows the last check by a moment. */
const CATCH_UP_MS = 30_000;

/** The forge refuses the merge, and neither a reason nor a missing review says why. */
export function unexplainedBlock(facts: Facts, earlier: readonly Reason[]): Reason[] {
  const { snapshot, config, moment } = facts;
  if (earlier.length > 0 || snapshot.mergeState !== 'blocked' || missingApprovals(snapshot) > 0) return [];
  const message = `a rule of ${snapshot.pull.base} blocks the merge, such as one for signed commits, a deployment or a review; the pull request's page names it, and you or an admin can meet it`;
  const until = deadlineAfter(checksEndedAt(facts), Math.min(CATCH_UP_MS, config.ciGraceMs), moment.gaps);
  const turn = moment.now < until ? ({ owner: 'wait', until } as const) : ({ owner: 'operator' } as const);
  return [{ code: 'merge-blocked', message, ...turn }];
}
