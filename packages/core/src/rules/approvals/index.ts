import { pendingWaiver } from '../proof/waiver.ts';
import { pendingProposal } from '../proposals/stage.ts';
import type { Approvable, ApprovalSubject } from '../protocol/approvable.ts';
import { pendingIssue } from '../protocol/outsider.ts';

/** Each gives what of its kind waits for approval, or null. The first that does is the one approved. */
const APPROVALS: readonly ((subject: ApprovalSubject) => Approvable | null)[] = [
  pendingWaiver,
  pendingIssue,
  pendingProposal,
];

export function findApprovable(subject: ApprovalSubject): Approvable | null {
  return APPROVALS.reduce<Approvable | null>((found, find) => found ?? find(subject), null);
}
