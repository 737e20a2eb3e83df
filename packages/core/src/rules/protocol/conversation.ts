import type { Comment, InlineComment, Issue, IssueSnapshot, PullSnapshot } from '../../model/snapshot.ts';
import { isIssueClaim } from './claims.ts';
import { hashText, type Marker, readMarker } from './marker.ts';
import {
  newestVerdicts,
  type OperatorText,
  openFindings,
  openOperatorText,
  openQuestions,
  unansweredIn,
} from './open-posts.ts';
import { isIssueHeard } from './outsider.ts';
import { type Post, readPost, readPosts } from './post.ts';
import { isTrusted, type TrustRules } from './trust.ts';

export { verdictsOf } from './open-posts.ts';

export interface Thread {
  /** The id of its first comment, which replies go to. */
  id: number;
  path: string;
  line: number | null;
  /** Trusted comments only. */
  posts: Post[];
  unanswered: Post[];
}

/** What the trusted people and agents have said about one piece of work, and what of it is still open. */
export interface Conversation {
  /** Comments on the issue and the pull request, and review bodies, oldest first. */
  timeline: Post[];
  threads: Thread[];
  /** Every trusted marker, the pull request's own first. */
  markers: Marker[];
  /** The keys that those markers answer. */
  answered: ReadonlySet<string>;
  /** The operator's unanswered text, and who owes the answer. */
  operatorText: OperatorText[];
  findings: Post[];
  questions: Post[];
  /** The key of the issue's present text; null without an issue that is a trusted author's, or approved. */
  issueKey: string | null;
  /** True when the executor has worked from the issue, and not from this text of it. */
  hasIssueChanged: boolean;
}

export function readConversation(snapshot: PullSnapshot, rules: TrustRules): Conversation {
  const reviews = snapshot.reviews
    .filter((review) => review.state !== 'DISMISSED' && review.body.trim() !== '')
    .map((review) => ({ ...review, createdAt: review.submittedAt, updatedAt: review.submittedAt }));
  const posts = [
    ...readPosts(snapshot.comments, 'comment', rules),
    // The forge does not show a review's edits, so an approval there could have been anything before.
    ...readPosts(reviews, 'review', rules).filter((post) => post.kind !== 'approve'),
  ];
  const own = isTrusted(snapshot.pull.author, rules) ? readMarker(snapshot.pull.body)?.marker : null;
  const { linkedIssue, pull } = snapshot;
  // A claim answers what is above it only if the work was begun after it. A marker says which ones it was.
  const precedesWork = (claim: Comment): boolean =>
    own
      ? own.answers?.includes(readPost(claim, 'issue', rules)?.key ?? '') === true
      : claim.createdAt <= pull.createdAt;
  const issue = linkedIssue && {
    ...linkedIssue,
    comments: linkedIssue.comments.filter((comment) => !isIssueClaim(comment.body) || precedesWork(comment)),
  };
  return converse({ issue, posts, inline: asSent(snapshot), own }, rules);
}

/** An inline comment is dated when it was drafted, but nobody could answer it before its review was sent. */
function asSent({ inlineComments, reviews }: PullSnapshot): InlineComment[] {
  const sentAt = new Map(reviews.map(({ id, submittedAt }) => [id, submittedAt]));
  return inlineComments.map((comment) => {
    const createdAt = sentAt.get(comment.reviewId ?? -1) ?? 0;
    return createdAt > comment.createdAt ? { ...comment, createdAt } : comment;
  });
}

/** The same, before there is a pull request. */
export function readIssueConversation(issue: IssueSnapshot, rules: TrustRules): Conversation {
  return converse({ issue, posts: [], inline: [] }, rules);
}

interface Sources {
  issue: IssueSnapshot | null;
  posts: Post[];
  inline: InlineComment[];
  own?: Marker | null;
}

function converse({ issue, posts, inline, own }: Sources, rules: TrustRules): Conversation {
  const timeline = [...readPosts(issue?.comments ?? [], 'issue', rules), ...posts]
    .filter((post) => post.kind !== 'claim' || post.marker)
    .sort((left, right) => left.createdAt - right.createdAt);
  const threads = groupThreads(inline, rules);
  const marked = [...timeline, ...threads.flatMap((thread) => thread.posts)];
  const markers = [own, ...marked.map((post) => post.marker)].flatMap((marker) => marker ?? []);
  const answered = new Set(markers.flatMap((marker) => marker.answers ?? []));

  const issueKey = issue && isIssueHeard(issue, rules) ? keyOfIssue(issue.issue) : null;
  // What a reviewer saw bears on its own approval. Only the executor can work an edit in.
  const lastSeen = [own, ...marked.map((post) => (post.role === 'executor' ? post.marker : null))]
    .flatMap((marker) => marker?.answers ?? [])
    .findLast((key) => isKeyOfSameIssue(key, issueKey));
  const verdicts = newestVerdicts(timeline);
  return {
    timeline,
    threads: threads.map((thread) => ({
      ...thread,
      unanswered: unansweredIn(thread.posts, answered, verdicts),
    })),
    markers,
    answered,
    operatorText: openOperatorText(timeline, answered),
    findings: openFindings(timeline, answered),
    questions: openQuestions(timeline, threads, verdicts),
    issueKey,
    hasIssueChanged: lastSeen !== undefined && lastSeen !== issueKey,
  };
}

/** Ticking a box changes nothing that was asked for. */
function keyOfIssue({ number, title, body }: Issue): string {
  return `text:${number}@${hashText(`${title}\n${body.replace(/\[[xX]\]/g, '[ ]')}`).slice(0, 8)}`;
}

export function isKeyOfIssue(key: string): boolean {
  return key.startsWith('text:');
}

export function isKeyOfSameIssue(key: string, issueKey: string | null): boolean {
  return issueKey !== null && key.startsWith(issueKey.slice(0, issueKey.indexOf('@') + 1));
}

function groupThreads(comments: InlineComment[], rules: TrustRules): Omit<Thread, 'unanswered'>[] {
  const threads = new Map<number, Omit<Thread, 'unanswered'>>();
  for (const comment of comments) {
    const id = comment.inReplyTo ?? comment.id;
    const thread = threads.get(id) ?? { id, path: comment.path, line: comment.line, posts: [] };
    threads.set(id, thread);
    const post = readPost(comment, 'inline', rules);
    if (post) thread.posts.push(post);
  }
  return [...threads.values()].filter((thread) => thread.posts.length > 0);
}
