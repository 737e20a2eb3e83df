import type { JudgedCheck } from '../../model/proof.ts';
import { shortSha } from '../../model/reason.ts';
import { typedApproval } from '../protocol/acknowledgement.ts';
import { type Approvable, type ApprovalSubject, isApproved } from '../protocol/approvable.ts';
import { readConversation } from '../protocol/conversation.ts';
import { follows, isOperators, isUnedited } from '../protocol/post.ts';
import { hasHadChecks, type ProofFacts, proofOfHead, verdictsOnHead } from './record.ts';

/** What the verdicts have against the head. */
interface ProofFaults {
  refuted: JudgedCheck[];
  /** Criteria that need a verdict which they lack. It may be empty where there is no criterion at all. */
  unshown: JudgedCheck[] | null;
}

const NO_FAULTS: ProofFaults = { refuted: [], unshown: null };

/** Less what the operator has waived. */
export function proofFaults(facts: ProofFacts): ProofFaults {
  const faults = faultsOf(facts);
  const waiver = waiverFor(facts, faults);
  return waiver === null || isWaived(facts, waiver) ? NO_FAULTS : faults;
}

export function isRefutationWaived(facts: ProofFacts): boolean {
  return faultsOf(facts).refuted.length > 0 && proofFaults(facts).refuted.length === 0;
}

export function pendingWaiver({ snapshot, config }: ApprovalSubject): Approvable | null {
  if (snapshot?.pull.state !== 'open') return null;
  const facts = { snapshot, config, conversation: readConversation(snapshot, config) };
  return waiverFor(facts, proofFaults(facts));
}

function faultsOf(facts: ProofFacts): ProofFaults {
  const record = proofOfHead(facts)?.record;
  if (hasHadChecks(facts) && !record) return NO_FAULTS;
  const checks = verdictsOnHead(facts);
  const open = checks.filter(({ verdict }) => verdict === 'unproven' || verdict === 'inconclusive');
  const isRequired = facts.config.proof === 'required' && (open.length > 0 || checks.length === 0);
  return {
    refuted: checks.filter(({ verdict }) => verdict === 'refuted'),
    unshown: isRequired || record?.lacksCommands ? open : null,
  };
}

function waiverFor({ snapshot }: ProofFacts, { refuted, unshown }: ProofFaults): Approvable | null {
  if (refuted.length === 0 && unshown === null) return null;
  const { number, head } = snapshot.pull;
  const lines = [...refuted, ...(unshown ?? [])].map(
    ({ verdict, criterion, command, reason }) =>
      `${verdict}: ${criterion}${command ? `\n  $ ${command}` : ''}\n  ${reason}`,
  );
  const effect = `waives the ${refuted.length > 0 ? 'refuted checks' : 'missing proof'} of ${shortSha(head)}`;
  return { kind: 'proof', number, head, effect, text: lines.join('\n') || 'No criterion has a check.' };
}

/** A typed approval must name the commit, and come after the verdicts that it waives. */
function isWaived(facts: ProofFacts, waiver: Approvable): boolean {
  const { timeline } = facts.conversation;
  const verdicts = proofOfHead(facts)?.post;
  const isTyped = timeline.some((post) => {
    const commit = isOperators(post) && post.place === 'comment' ? typedApproval(post.text)?.commit : null;
    return (
      commit && waiver.head?.startsWith(commit) && isUnedited(post) && (!verdicts || follows(post, verdicts))
    );
  });
  return isTyped || isApproved(waiver, timeline);
}
