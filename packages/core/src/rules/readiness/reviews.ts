// The forge's own reviews by people, as opposed to the verdicts that roles post as comments.
import type { Author, PullSnapshot, Review } from '../../model/snapshot.ts';
import { includesName } from '../protocol/trust.ts';

const WRITING_ASSOCIATIONS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

/** The association decides only where the forge has not said. */
export function hasWriteAccess(author: Author): boolean {
  return author !== null && (author.canWrite ?? includesName(WRITING_ASSOCIATIONS, author.association));
}

/** Each author's newest review that does more than comment. */
export function decisiveReviews({ reviews }: PullSnapshot): Review[] {
  const byAge = reviews
    .filter(({ state }) => state !== 'COMMENTED')
    .sort((left, right) => left.submittedAt - right.submittedAt);
  return [...new Map(byAge.map((review) => [review.author?.login.toLowerCase(), review])).values()];
}

/** How many more people must approve before the forge lets it merge. */
export function missingApprovals(snapshot: PullSnapshot): number {
  if (snapshot.needsApproval === false) return 0;
  const given = decisiveReviews(snapshot).filter(
    ({ state, author }) =>
      state === 'APPROVED' && (hasWriteAccess(author) || snapshot.mergeState === 'clear'),
  );
  const required = snapshot.branchRules?.requiredApprovals ?? 0;
  // The forge also knows of code owners, and of rules that we may not read.
  return Math.max(required - given.length, snapshot.needsApproval ? 1 : 0);
}
