import { type Comment, hashText, readMarker } from '@agent-loop/core/internal';

/** Covers timestamps in whole seconds and the skew that the forge's clock tolerates. */
const CLOCK_SLACK_MS = 5000;

/** Recognises a post that is sent from `now` on. Without a marker, the same words may rightly have been posted before. */
export function matcherOf(body: string, now: number): (comment: Comment) => boolean {
  const markerId = readMarker(body)?.marker?.id;
  if (markerId !== undefined) return (comment) => readMarker(comment.body)?.marker?.id === markerId;
  return (comment) => comment.createdAt >= now - CLOCK_SLACK_MS && hashText(comment.body) === hashText(body);
}

/** Anybody can copy a marker, so only our own comments count. A token that is no user posts as a bot. */
export function postsBy(login: string | null, comments: Comment[]): Comment[] {
  return comments.filter(({ author }) => (login === null ? author?.isBot : author?.login === login));
}
