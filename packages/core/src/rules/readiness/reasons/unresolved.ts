// Where the base demands that conversations are resolved.
import { type Reason, waitFor } from '../../../model/reason.ts';
import type { InlineComment, PullSnapshot } from '../../../model/snapshot.ts';
import type { Thread } from '../../protocol/conversation.ts';
import { counted } from '../../text/counted.ts';
import { checksEndedAt } from '../ci.ts';
import type { Facts } from '../facts.ts';
import { missingApprovals } from '../reviews.ts';
import { FORGE_LAG_LIMIT_MS } from './mergeability.ts';

export function unresolvedReasons(facts: Facts, earlier: readonly Reason[]): Reason[] {
  const { snapshot, conversation, moment } = facts;
  const { pull, unresolvedThreads, inlineComments, mergeState, branchRules } = snapshot;
  if (earlier.length > 0 || !mustResolve(snapshot)) return [];
  const rule = `${pull.base} ${branchRules?.mustResolveThreads ? 'requires' : 'may require'} that conversations are resolved`;
  if (!unresolvedThreads) {
    if (inlineComments.length === 0 || mergeState === 'clear') return [];
    const message = `${rule}, and the forge does not say which are: resolve any that is open`;
    return [{ code: 'conversation-unresolved', message, owner: 'operator' }];
  }
  const ours = new Set(oursToResolve(facts));
  const paths = new Map(inlineComments.map(({ id, path }) => [id, path]));
  const reasons = unresolvedThreads
    .filter((id) => !ours.has(id))
    .map((id): Reason => {
      const message = `${rule}: resolve thread ${id} on ${paths.get(id) ?? 'the pull request'}`;
      return { code: 'conversation-unresolved', message, owner: 'operator' };
    });
  if (ours.size === 0) return reasons;
  const message = `${rule}, with ${counted(ours.size, 'answered thread')} still open`;
  const lastVerdict = conversation.timeline.findLast(({ kind }) => kind === 'approve');
  const since = Math.max(
    checksEndedAt(facts),
    lastVerdict?.createdAt ?? 0,
    inlineComments.at(-1)?.createdAt ?? 0,
  );
  return [
    ...reasons,
    waitFor({ code: 'conversation-resolving', message }, since, FORGE_LAG_LIMIT_MS, moment),
  ];
}

/** None while anything else is open, so that no thread is folded away before its answer has been judged. */
export function threadsToResolve(facts: Facts, reasons: readonly Reason[]): number[] {
  return reasons.some(({ code }) => code === 'conversation-resolving') ? oursToResolve(facts) : [];
}

/** With rules that we may not read, open threads are the likely cause of a block that nothing else explains. */
function mustResolve(snapshot: PullSnapshot): boolean {
  const { branchRules, mergeState, unresolvedThreads } = snapshot;
  const isSuspected =
    mergeState === 'blocked' && Boolean(unresolvedThreads) && missingApprovals(snapshot) === 0;
  return branchRules?.mustResolveThreads === true || (isSuspected && branchRules?.isPartial !== false);
}

function oursToResolve({ snapshot, conversation }: Facts): number[] {
  const comments = new Map(snapshot.unresolvedThreads?.map((id): [number, InlineComment[]] => [id, []]));
  for (const comment of snapshot.inlineComments) comments.get(comment.inReplyTo ?? comment.id)?.push(comment);
  return conversation.threads
    .filter((thread) => isOursAndAnswered(thread, comments.get(thread.id) ?? []))
    .map(({ id }) => id);
}

/** A person's thread is theirs to resolve, and so is one in which a person whom we do not hear has spoken. */
function isOursAndAnswered(
  { id, posts, unanswered }: Thread,
  [opening, ...replies]: InlineComment[],
): boolean {
  const [first] = posts;
  if (!opening || !first || unanswered.length > 0) return false;
  // We answer a bot unasked only if it is one of the review bots.
  const isOurs = first.role !== null && (first.id === id || opening.author?.isBot === true);
  const isAllHeard = replies.every(
    (reply) => reply.author?.isBot || posts.some((post) => post.id === reply.id),
  );
  return isOurs && isAllHeard && posts.some(({ role }) => role === 'executor');
}
