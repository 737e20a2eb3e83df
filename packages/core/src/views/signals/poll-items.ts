import type { Comment, PullSnapshot, Review } from '../../model/snapshot.ts';
import type { Conversation } from '../../rules/protocol/conversation.ts';
import { isOperators, type Post, readPost } from '../../rules/protocol/post.ts';
import type { TrustRules } from '../../rules/protocol/trust.ts';
import { isBookkeeping, type Seen, seenAll, unseen } from './seen.ts';

interface Text {
  id: number;
  author: string;
  /** As it was written, without our marker. */
  body: string;
}

export type TextSignal =
  | ({ kind: 'NEW_COMMENT' } & Text)
  | ({ kind: 'NEW_REVIEW_SUBMISSION'; state: Review['state'] } & Text)
  | ({ kind: 'NEW_INLINE_COMMENT'; path: string; line: number | null } & Text);

/** What is new to the executor, once, and what waits for its answer, every time. */
export function textForExecutor(
  snapshot: PullSnapshot,
  conversation: Conversation,
  rules: TrustRules,
  seen: Seen | null,
): { signals: TextSignal[]; seen: Seen; hasNews: boolean } {
  const inline = conversation.threads
    .flatMap((thread) => thread.posts)
    .sort((left, right) => left.id - right.id);
  const comments = conversation.timeline.filter(
    (post) => post.place === 'comment' || (post.place === 'issue' && isOperators(post)),
  );
  const posts = [...comments, ...reviewPosts(snapshot, inline, rules), ...inline].filter(
    (post) => post.role !== 'executor' && !isBookkeeping(post),
  );

  const fresh = unseen(posts, seen);
  const unanswered = [
    // A reply to another role's question is shown once: the answer is not the executor's to give.
    ...conversation.operatorText
      .filter(({ owner }) => owner === 'executor' || seen === null)
      .map(({ post }) => post),
    ...conversation.findings,
    ...conversation.threads.flatMap((thread) => thread.unanswered),
  ];
  const freshKeys = new Set(fresh.map((post) => post.key));
  const shownKeys = new Set([...freshKeys, ...unanswered.map((post) => post.key)]);
  const isLeftOver = (post: Post): number => Number(post.place === 'inline' && !freshKeys.has(post.key));
  const shown = posts
    .filter((post) => shownKeys.has(post.key))
    .sort((left, right) => isLeftOver(left) - isLeftOver(right));
  return { signals: describe(shown, snapshot), seen: seenAll(posts), hasNews: fresh.length > 0 };
}

/** Empty ones too, but not the empty review that GitHub wraps around each of the executor's replies. */
function reviewPosts({ reviews, inlineComments }: PullSnapshot, inline: Post[], rules: TrustRules): Post[] {
  const replies = new Set(inline.filter((post) => post.role === 'executor').map((post) => post.id));
  const wrappers = new Set(
    inlineComments.filter(({ id }) => replies.has(id)).map(({ reviewId }) => reviewId),
  );
  return reviews
    .filter(({ id, state, body }) => !(wrappers.has(id) && state === 'COMMENTED' && body.trim() === ''))
    .flatMap(
      (review) =>
        readPost(
          { ...review, createdAt: review.submittedAt, updatedAt: review.submittedAt },
          'review',
          rules,
        ) ?? [],
    );
}

function describe(posts: Post[], snapshot: PullSnapshot): TextSignal[] {
  const comments = byId<Comment>([...snapshot.comments, ...(snapshot.linkedIssue?.comments ?? [])]);
  const reviews = byId(snapshot.reviews);
  const inlineComments = byId(snapshot.inlineComments);

  return posts.flatMap((post): TextSignal | [] => {
    const textOf = ({ body }: { body: string }): Text => ({
      id: post.id,
      author: post.login,
      body: post.marker ? post.text : body,
    });
    if (post.place === 'review') {
      const review = reviews.get(post.id);
      return review ? { kind: 'NEW_REVIEW_SUBMISSION', ...textOf(review), state: review.state } : [];
    }
    if (post.place === 'inline') {
      const comment = inlineComments.get(post.id);
      return comment
        ? { kind: 'NEW_INLINE_COMMENT', ...textOf(comment), path: comment.path, line: comment.line }
        : [];
    }
    const comment = comments.get(post.id);
    return comment ? { kind: 'NEW_COMMENT', ...textOf(comment) } : [];
  });
}

function byId<Item extends { id: number }>(items: readonly Item[]): Map<number, Item> {
  return new Map(items.map((item) => [item.id, item]));
}
