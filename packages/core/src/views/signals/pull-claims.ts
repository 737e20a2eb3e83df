import type { PullSnapshot } from '../../model/snapshot.ts';
import { type Post, readPosts } from '../../rules/protocol/post.ts';
import type { TrustRules } from '../../rules/protocol/trust.ts';

export const DEFAULT_STALE_AFTER_MS = 1_800_000;

const CLAIMANT = /reviewing \(([\w.-]+)\)/i;

export interface ClaimHolder {
  clone: string;
  /** The last moment at which it holds unless it posts; null once it has posted on the head. */
  until: number | null;
}

/** Which of several reviewers has the pull request. Null when it is open to all. */
export function holderOf(
  snapshot: PullSnapshot,
  rules: TrustRules,
  now: number,
  staleAfterMs: number,
): ClaimHolder | null {
  const arrivedAt = snapshot.headArrivedAt ?? -Infinity;
  let holder: { clone: string; claim: Post; lastPost: Post | null } | null = null;

  function holdsUntil({ claim, lastPost }: NonNullable<typeof holder>, at: number): number | null {
    // Only the head's arrival is known. Before it, a push may have followed the holder's last post.
    if (at < arrivedAt) return (lastPost ?? claim).createdAt + staleAfterMs;
    return lastPost && lastPost.createdAt >= arrivedAt
      ? null
      : Math.max(claim.createdAt, arrivedAt) + staleAfterMs;
  }

  for (const post of readPosts(snapshot.comments, 'comment', rules)) {
    if (post.role !== 'reviewer') continue;
    if (post.kind !== 'claim') {
      if (holder) holder.lastPost = post;
      continue;
    }
    const clone = CLAIMANT.exec(post.text)?.[1];
    if (clone === undefined) continue;
    const isHeldByAnother =
      holder && holder.clone !== clone && post.createdAt <= (holdsUntil(holder, post.createdAt) ?? Infinity);
    if (!isHeldByAnother) holder = { clone, claim: post, lastPost: null };
  }
  if (holder === null) return null;
  const until = holdsUntil(holder, Math.max(now, arrivedAt));
  return now > (until ?? Infinity) ? null : { clone: holder.clone, until };
}

/** What `pr-watch --check-claim` prints. */
export function formatClaim(holder: ClaimHolder | null, clone: string): string {
  if (holder === null) return 'OPEN';
  return holder.clone === clone ? 'MINE' : `THEIRS ${holder.clone}`;
}
