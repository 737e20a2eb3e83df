import { pendingWaiver } from '../proof/waiver.ts';
import { pendingProposal } from '../proposals/stage.ts';
import type { Approvable, ApprovalSubject } from '../protocol/approvable.ts';
import { pendingContribution } from '../protocol/contribution.ts';
import { pendingIssue } from '../protocol/outsider.ts';
import { mayCheckOut } from '../protocol/trust.ts';

/** Each gives what of its kind waits for approval, or null. The first that does is the one approved. */
const APPROVALS: readonly ((subject: ApprovalSubject) => Approvable | null)[] = [
  pendingWaiver,
  pendingIssue,
  pendingProposal,
];

export function findApprovable(subject: ApprovalSubject): Approvable | null {
  const { snapshot, config } = subject;
  // A contributor chooses which issue it closes, so that is approved only by its own number.
  if (snapshot && !mayCheckOut(snapshot.pull, config))
    return pendingContribution(subject) ?? pendingWaiver(subject);
  return APPROVALS.reduce<Approvable | null>((found, find) => found ?? find(subject), null);
}
