import { type Reason, shortSha } from '../../../model/reason.ts';
import { findApproval, gateFlaw } from '../approval.ts';
import type { Facts } from '../facts.ts';

export function qaReasons({ snapshot, conversation, config }: Facts): Reason[] {
  const pass = config.qaGate ? findApproval('qa', snapshot, conversation) : null;
  if (pass?.kind !== 'missing') return [];
  const message = `QA has not passed ${shortSha(snapshot.pull.head)}: ${pass.why}`;
  return [{ code: 'qa-not-passed', message, owner: 'qa' }];
}

export function reviewerReasons({ snapshot, conversation, config, ci, options }: Facts): Reason[] {
  const { head } = snapshot.pull;
  const needsGate = config.gate !== null && ci.state === 'none';
  if (options.approval === 'bot') {
    const hasGate = conversation.markers.some((marker) => marker.head === head && marker.gate === 'passed');
    const message = `there is no CI, and the gate has not passed on ${shortSha(head)}`;
    return needsGate && !hasGate ? [{ code: 'gate-not-quoted', message, owner: 'executor' }] : [];
  }
  const approval = findApproval('reviewer', snapshot, conversation);
  if (approval.kind === 'missing') {
    const message = `the reviewer has not approved ${shortSha(head)}: ${approval.why}`;
    return [{ code: 'not-approved', message, owner: 'reviewer' }];
  }
  const flaw = needsGate ? gateFlaw(approval.post, head) : null;
  if (flaw === null) return [];
  return [
    { code: 'gate-not-quoted', message: `there is no CI, and the approval ${flaw}`, owner: 'reviewer' },
  ];
}
