import type { Gap } from '../../model/reason.ts';
import { type Moment, type Owner, type Reason, shortSha, waitFor, whoseTurn } from '../../model/reason.ts';
import type { Role } from '../../model/roles.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import { type Config, type ConfigReading, DEFAULT_CONFIG } from '../config/config.ts';
import { type Conversation, readConversation } from '../protocol/conversation.ts';
import { includesName, isTrusted } from '../protocol/trust.ts';
import { findApproval, gateFlaw } from './approval.ts';
import { type Ci, judgeCi } from './ci.ts';

const FORGE_LAG_LIMIT_MS = 15 * 60_000;

export interface Readiness {
  ready: boolean;
  /** The operator's when it is ready, and nobody's once it is merged. */
  turn: Owner | 'none';
  /** Empty exactly when it is ready. */
  reasons: Reason[];
}

export interface Assessment extends Readiness {
  conversation: Conversation;
  ci: Ci;
}

export interface AssessOptions {
  /** What a review bot has against the head. They come before the reviewer's turn. */
  botReasons?: Reason[];
  /** `bot`: the absence of `botReasons` stands for the reviewer's approval. */
  approval?: 'reviewer' | 'bot';
  gaps?: readonly Gap[];
  /** When the forge was first seen to lag behind the branch or the merge. It does not say so itself. */
  laggingSince?: number | null;
}

/** The one decision on whether a pull request is ready to merge. `now` is by the forge's clock. */
export function assess(
  snapshot: PullSnapshot,
  reading: ConfigReading,
  now: number,
  options: AssessOptions = {},
): Assessment {
  const config = 'config' in reading ? reading.config : DEFAULT_CONFIG;
  const moment: Moment = { now, gaps: options.gaps ?? [] };
  const conversation = readConversation(snapshot, config);
  const ci = judgeCi(snapshot, conversation, config, moment);
  const all = [
    ...configReasons(reading),
    ...stateReasons(snapshot, conversation, config),
    ...mergeReasons(snapshot, conversation, options.laggingSince ?? now, moment),
    ...conversationReasons(conversation),
    ...changeRequests(snapshot, config),
    ...ci.reasons.map(
      (reason): Reason =>
        config.reviewWaitsForCi && reason.owner === 'wait' ? { ...reason, holds: 'review' } : reason,
    ),
    ...(options.botReasons ?? unreadBot(config, options)).map(
      (reason): Reason => ({ holds: 'review', ...reason }),
    ),
    ...verdictReasons(snapshot, conversation, config, ci, options),
  ];
  const reasons = mayCheckOut(snapshot.pull, config) ? all : all.map(leaveToOperator);
  const turn = snapshot.pull.state === 'merged' ? 'none' : whoseTurn(reasons);
  return { ready: reasons.length === 0, turn, reasons, conversation, ci };
}

/**
 * Says whether a pull request is ready to merge, whose turn it is, and each reason.
 *
 * @param reading The block of the default branch, from `parseConfig`.
 * @param now Epoch milliseconds by the forge's clock.
 */
export function assessReadiness(snapshot: PullSnapshot, reading: ConfigReading, now: number): Readiness {
  const { ready, turn, reasons } = assess(snapshot, reading, now);
  return { ready, turn, reasons };
}

/** Running a fork's or a stranger's code would hand them this machine. */
export function mayCheckOut(pull: PullSnapshot['pull'], config: Config): boolean {
  return !pull.isFork && isTrusted(pull.author, config);
}

function leaveToOperator(reason: Reason): Reason {
  if (reason.owner === 'wait' || reason.owner === 'operator') return reason;
  return {
    ...reason,
    owner: 'operator',
    message: `${reason.message} (no agent checks out a fork's or an untrusted author's code)`,
  };
}

function whose(role: Role | null): string {
  return role === 'qa' ? "QA's" : `the ${role ?? 'loop'}'s`;
}

function halt(code: string, message: string): Reason {
  return { code, message, owner: 'operator', holds: 'all' };
}

/** A caller that cannot read the block's review bot must not call the pull request ready without it. */
function unreadBot({ reviewBot }: Config, { approval }: AssessOptions): Reason[] {
  if (reviewBot === null && approval !== 'bot') return [];
  const message = `what ${reviewBot ?? 'the review bot'} says was not read`;
  return [{ code: 'bot-unread', message, owner: 'operator' }];
}

function configReasons(reading: ConfigReading): Reason[] {
  return 'problem' in reading
    ? [halt('config-unreadable', `the Agent loop block cannot be used: ${reading.problem}`)]
    : [];
}

function stateReasons(
  { pull, linkedIssue }: PullSnapshot,
  { questions }: Conversation,
  config: Config,
): Reason[] {
  const reasons: Reason[] = [];
  if (pull.state === 'merged') reasons.push(halt('merged', 'it is already merged'));
  if (pull.state === 'closed') reasons.push(halt('closed', 'it was closed without a merge'));
  if (pull.isDraft) reasons.push(halt('draft', 'it is a draft'));
  for (const item of [pull, linkedIssue?.issue]) {
    if (item && includesName(item.labels, config.blockedLabel)) {
      reasons.push(halt('blocked', `#${item.number} has the ${config.blockedLabel} label`));
    }
  }
  for (const { role, id } of questions)
    reasons.push(halt('question-open', `${whose(role)} question in comment ${id} has no reply`));
  return reasons;
}

/** What a marker names to say that the executor has been given this head's conflict. */
export function keyOfConflict(head: string): string {
  return `conflict:${head}`;
}

function mergeReasons(
  snapshot: PullSnapshot,
  conversation: Conversation,
  since: number,
  moment: Moment,
): Reason[] {
  const { pull, branchHead, mergeable } = snapshot;
  if (pull.state !== 'open') return [];
  if (branchHead !== null && branchHead !== pull.head) {
    const message = `the branch is at ${shortSha(branchHead)} while the forge still shows ${shortSha(pull.head)}`;
    return [waitFor({ code: 'head-moving', message, holds: 'all' }, since, FORGE_LAG_LIMIT_MS, moment)];
  }
  if (mergeable === null) {
    const reason = {
      code: 'mergeability-unknown',
      message: 'the forge is still working out whether it merges',
    };
    return [waitFor(reason, since, FORGE_LAG_LIMIT_MS, moment)];
  }
  if (mergeable) return [];
  const owner = conversation.answered.has(keyOfConflict(pull.head)) ? 'operator' : 'executor';
  return [{ code: 'conflict', message: `it conflicts with ${pull.base}`, owner }];
}

function conversationReasons(conversation: Conversation): Reason[] {
  const { operatorText, threads, findings, hasIssueChanged } = conversation;
  const reasons: Reason[] = [];
  for (const { post, owner } of operatorText) {
    const message = `the operator's ${post.place === 'review' ? 'review' : 'comment'} ${post.id} has no answer`;
    reasons.push({
      code: 'operator-text-open',
      message,
      owner,
    });
  }
  if (hasIssueChanged)
    reasons.push({
      code: 'issue-edited',
      message: 'the issue was edited after the work began',
      owner: 'executor',
    });
  for (const { id, path } of threads.filter((thread) => thread.unanswered.length > 0)) {
    reasons.push({
      code: 'thread-unanswered',
      message: `thread ${id} on ${path} has no answer`,
      owner: 'executor',
    });
  }
  for (const { role, id } of findings) {
    reasons.push({
      code: 'findings-open',
      message: `${whose(role)} findings in comment ${id} have no answer`,
      owner: 'executor',
    });
  }
  return reasons;
}

/** The review's text and threads are the executor's. Only its author can take the request back. */
function changeRequests({ reviews }: PullSnapshot, config: Config): Reason[] {
  const decisive = reviews.filter(
    (review) => review.state !== 'COMMENTED' && isTrusted(review.author, config),
  );
  const newest = new Map(
    decisive
      .sort((left, right) => left.submittedAt - right.submittedAt)
      .map((review) => [review.author?.login.toLowerCase(), review]),
  );
  return [...newest.values()]
    .filter((review) => review.state === 'CHANGES_REQUESTED')
    .map(({ author }) => ({
      code: 'changes-requested',
      message: `${author?.login} requested changes`,
      owner: 'operator',
    }));
}

function verdictReasons(
  snapshot: PullSnapshot,
  conversation: Conversation,
  config: Config,
  ci: Ci,
  options: AssessOptions,
): Reason[] {
  const { head } = snapshot.pull;
  const reasons: Reason[] = [];
  const pass = config.qaGate ? findApproval('qa', snapshot, conversation) : null;
  if (pass?.kind === 'missing') {
    reasons.push({
      code: 'qa-not-passed',
      message: `QA has not passed ${shortSha(head)}: ${pass.why}`,
      owner: 'qa',
    });
  }
  const needsGate = config.gate !== null && ci.state === 'none';
  if (options.approval === 'bot') {
    const hasGate = conversation.markers.some((marker) => marker.head === head && marker.gate === 'passed');
    const message = `there is no CI, and the gate has not passed on ${shortSha(head)}`;
    return needsGate && !hasGate
      ? [...reasons, { code: 'gate-not-quoted', message, owner: 'executor' }]
      : reasons;
  }
  const approval = findApproval('reviewer', snapshot, conversation);
  if (approval.kind === 'missing') {
    const message = `the reviewer has not approved ${shortSha(head)}: ${approval.why}`;
    return [...reasons, { code: 'not-approved', message, owner: 'reviewer' }];
  }
  const flaw = needsGate ? gateFlaw(approval.post, head) : null;
  if (flaw)
    reasons.push({
      code: 'gate-not-quoted',
      message: `there is no CI, and the approval ${flaw}`,
      owner: 'reviewer',
    });
  return reasons;
}
