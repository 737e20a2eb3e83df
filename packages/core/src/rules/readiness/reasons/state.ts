import type { Reason } from '../../../model/reason.ts';
import { voidedApproval } from '../../protocol/outsider.ts';
import { includesName } from '../../protocol/trust.ts';
import type { Facts } from '../facts.ts';
import { whose } from './conversation.ts';

/** What stops every turn until the operator acts. */
export function stateReasons({ snapshot, reading, config, conversation }: Facts): Reason[] {
  const { pull, linkedIssue } = snapshot;
  const reasons: Reason[] = [];
  if ('problem' in reading)
    reasons.push(halt('config-unreadable', `the Agent loop block cannot be used: ${reading.problem}`));
  if (pull.state === 'merged') reasons.push(halt('merged', 'it is already merged'));
  if (pull.state === 'closed') reasons.push(halt('closed', 'it was closed without a merge'));
  if (pull.isDraft) reasons.push(halt('draft', 'it is a draft'));
  for (const item of [pull, linkedIssue?.issue]) {
    if (item && includesName(item.labels, config.blockedLabel)) {
      reasons.push(halt('blocked', `#${item.number} has the ${config.blockedLabel} label`));
    }
  }
  const voided = voidedApproval(linkedIssue, config);
  if (voided) reasons.push(halt('issue-not-approved', voided));
  for (const { role, id } of conversation.questions)
    reasons.push(halt('question-open', `${whose(role)} question in comment ${id} has no reply`));
  return reasons;
}

function halt(code: string, message: string): Reason {
  return { code, message, owner: 'operator', holds: 'all' };
}
