import type { InlineComment, Issue, IssueSnapshot, PullSnapshot } from '../forge/snapshot.ts';
import { hashText, type Marker, readMarker } from './marker.ts';
import { follows, isOperators, type Post, readPost, readPosts } from './post.ts';
import type { Role } from './roles.ts';
import { isTrusted, type TrustRules } from './trust.ts';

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
  /** The operator's unanswered text, and who owes the answer: the role that asked, else the executor. */
  operatorText: { post: Post; owner: Role }[];
  findings: Post[];
  questions: Post[];
  /** The key of the issue's present text; null without an issue by a trusted author. */
  issueKey: string | null;
  /** True when agents have worked from the issue, and not from this text of it. */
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
  return converse({ issue: snapshot.linkedIssue, posts, inline: snapshot.inlineComments, own }, rules);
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
  const answers = markers.flatMap((marker) => marker.answers ?? []);
  const answered = new Set(answers);

  const issueKey = issue && isTrusted(issue.issue.author, rules) ? keyOfIssue(issue.issue) : null;
  const lastSeen = answers.findLast((key) => isKeyOfSameIssue(key, issueKey));
  return {
    timeline,
    threads: threads.map((thread) => ({ ...thread, unanswered: unansweredIn(thread.posts, answered) })),
    markers,
    answered,
    operatorText: openOperatorText(timeline, answered),
    findings: openFindings(timeline, answered),
    questions: openQuestions(timeline),
    issueKey,
    hasIssueChanged: lastSeen !== undefined && lastSeen !== issueKey,
  };
}

/** Ticking a box changes nothing that was asked for. */
function keyOfIssue({ number, title, body }: Issue): string {
  return `text:${number}@${hashText(`${title}\n${body.replace(/\[[xX]\]/g, '[ ]')}`).slice(0, 8)}`;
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

function isUnmarkedAgents(post: Post): boolean {
  return post.role !== null && post.marker === null && post.kind !== 'void';
}

function isAnswered(post: Post, answered: ReadonlySet<string>, ...answers: (Post | undefined)[]): boolean {
  return answered.has(post.key) || answers.some((answer) => answer !== undefined && follows(answer, post));
}

function unansweredIn(posts: Post[], answered: ReadonlySet<string>): Post[] {
  const replies = posts.filter(isUnmarkedAgents);
  const lastByExecutor = replies.findLast((post) => post.role === 'executor');
  return posts.filter((post, index) => {
    if (post.kind === 'operator') return !isAnswered(post, answered, replies.at(-1));
    const isReviewersRemark = index === 0 && (post.role === 'reviewer' || post.role === 'qa');
    return isReviewersRemark && !isAnswered(post, answered, lastByExecutor);
  });
}

function openOperatorText(timeline: Post[], answered: ReadonlySet<string>): Conversation['operatorText'] {
  const unmarked = timeline.filter(isUnmarkedAgents);
  const lastOnPull = unmarked.findLast((post) => post.place !== 'issue');
  const lastOnIssue = unmarked.findLast((post) => post.place === 'issue');
  const open: Conversation['operatorText'] = [];
  let asker: Role | null = null;
  for (const post of timeline) {
    if (post.kind === 'question') asker = post.role;
    else if (post.role === asker && post.marker?.kind !== 'launches' && post.marker?.kind !== 'notice')
      asker = null;
    if (post.kind !== 'operator') continue;
    if (isAnswered(post, answered, lastOnPull, post.place === 'issue' ? lastOnIssue : undefined)) continue;
    open.push({ post, owner: asker ?? 'executor' });
  }
  return open;
}

/** What a reviewing role has said on the pull request that bears on its verdict, oldest first. */
export function verdictsOf(timeline: Post[], role: Role): Post[] {
  return timeline.filter(
    (post) => post.role === role && post.place !== 'issue' && !(post.marker && post.kind === 'note'),
  );
}

/** A role's newest findings stand until the executor answers or that role gives another verdict. */
function openFindings(timeline: Post[], answered: ReadonlySet<string>): Post[] {
  const reply = timeline.findLast(
    (post) => isUnmarkedAgents(post) && post.role === 'executor' && post.place !== 'issue',
  );
  const reviewers = verdictsOf(timeline, 'reviewer').findLast(
    (post) => post.kind !== 'question' && post.kind !== 'note',
  );
  const qas = verdictsOf(timeline, 'qa').at(-1);
  return [qas, reviewers].flatMap((post) =>
    post?.kind === 'findings' && !isAnswered(post, answered, reply) ? post : [],
  );
}

/** Only the operator closes a question, unless whoever asked goes on to give a verdict. */
function openQuestions(timeline: Post[]): Post[] {
  const closers = new Map<string, Post>();
  for (const post of timeline) {
    if (isOperators(post)) closers.set(`operator ${post.place}`, post);
    else if (post.kind === 'approve' || post.kind === 'findings') closers.set(`${post.role}`, post);
  }
  const closes = (closer: Post, question: Post): boolean =>
    (isOperators(closer) || closer.role === question.role) &&
    follows(closer, { ...question, writtenAt: question.createdAt });
  return timeline.filter(
    (post) => post.kind === 'question' && ![...closers.values()].some((closer) => closes(closer, post)),
  );
}
