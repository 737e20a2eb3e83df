// Whose each reason is on a contributor's pull request, where there is no executor.
import type { Note, Reason } from '../../model/reason.ts';
import { isSteering } from '../protocol/acknowledgement.ts';
import { describeContribution, whyUnapproved } from '../protocol/contribution.ts';
import { isOperators } from '../protocol/post.ts';
import { mayCheckOut } from '../protocol/trust.ts';
import type { Facts } from './facts.ts';

/** What a turn settles that changes no code. */
const JUDGED = ['not-approved', 'qa-not-passed', 'gate-not-quoted', 'proof-missing', 'operator-text-open'];

export function onContribution(facts: Facts, reasons: readonly Reason[]): Reason[] {
  const { snapshot, config, conversation } = facts;
  const unapproved = whyUnapproved(snapshot, config);
  const hasOperatorsThread = conversation.threads.some(({ unanswered }) => unanswered.some(isOperators));
  const isJudged = ({ code }: Reason): boolean =>
    JUDGED.includes(code) || (code === 'thread-unanswered' && hasOperatorsThread);

  function reassign(reason: Reason): Reason {
    const { code, owner, message } = reason;
    if (owner === 'wait') return reason;
    // Nobody of ours answers a review bot here, so the reviewer does not wait for that.
    const holds = code.startsWith('bot-') ? undefined : reason.holds;
    if (owner === 'operator') return { ...reason, holds };
    if (!isJudged(reason))
      return { code, holds, owner: 'operator', message: `${message} (no agent mends a contributor's work)` };
    if (unapproved !== null) {
      const first = config.contain ? 'all' : holds;
      return { code, holds: first, owner: 'operator', message: `${message} (${unapproved})` };
    }
    if (code !== 'proof-missing' && awaitsMending(facts)) return { ...reason, owner: 'operator' };
    return owner === 'executor' ? { ...reason, owner: 'reviewer' } : reason;
  }

  // Only the first few are shown in a line, and that must say what to do.
  const isUrgent = ({ holds }: Reason): number => Number(holds === 'all');
  return reasons.map(reassign).sort((left, right) => isUrgent(right) - isUrgent(left));
}

/** The operator's words are then for the contributor, unless they steer or answer a question. */
function awaitsMending({ snapshot, conversation: { findings, operatorText } }: Facts): boolean {
  return (
    findings.some(({ commit }) => commit === snapshot.pull.head) &&
    !operatorText.some(({ post, owner }) => owner !== 'executor' || isSteering(post.text))
  );
}

export function contributionNotes({ snapshot: { pull }, config }: Facts): Note[] {
  if (mayCheckOut(pull, config)) return [];
  const message = `it is ${describeContribution(pull)}, and its text could sway a model: read the change yourself`;
  return [{ code: 'contribution', message, stopsMerge: false }];
}
