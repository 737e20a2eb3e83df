// Which posts still wait for an answer, and from whom.

import type { Role } from '../../model/roles.ts';
import { isBotCommand, isPraise } from './acknowledgement.ts';
import { follows, isOperators, type Post } from './post.ts';

type Verdicts = ReadonlyMap<Role | null, Post>;

export interface OperatorText {
  post: Post;
  /** The role that asked, else the executor. */
  owner: Role;
}

function isUnmarkedAgents(post: Post): boolean {
  return post.role !== null && post.marker === null && post.kind !== 'void';
}

function isAnswered(post: Post, answered: ReadonlySet<string>, ...answers: (Post | undefined)[]): boolean {
  return answered.has(post.key) || answers.some((answer) => answer !== undefined && follows(answer, post));
}

/** In reply to a question, "sounds good" is a decision, and whoever asked must act on it. */
function needsAnswer(post: Post, followsQuestion: boolean): boolean {
  return (
    post.kind === 'operator' || (followsQuestion && post.kind === 'acknowledgement' && isPraise(post.text))
  );
}

/** The newest approval or findings of each role. */
export function newestVerdicts(timeline: Post[]): Verdicts {
  const given = timeline.filter(
    ({ kind, place }) => (kind === 'approve' || kind === 'findings') && place !== 'issue',
  );
  return new Map(given.map((post) => [post.role, post]));
}

/** Where a forge makes one thread of all comments on a line, it need not be the first of its thread. */
export function isLineFinding({ marker, place }: Post): boolean {
  return place === 'inline' && marker?.kind === 'finding';
}

export function unansweredIn(posts: Post[], answered: ReadonlySet<string>, verdicts: Verdicts): Post[] {
  const replies = posts.filter(isUnmarkedAgents);
  const lastByExecutor = replies.findLast((post) => post.role === 'executor');
  // After the operator's text, a reviewer's words are an answer to that and no objection.
  let hasExecutorReplied = false;
  return posts.filter((post, index) => {
    if (post.role === 'executor' || post.kind === 'operator') hasExecutorReplied = post.role === 'executor';
    if (needsAnswer(post, posts[index - 1]?.kind === 'question'))
      return !isAnswered(post, answered, replies.at(-1));
    if (post.role !== 'reviewer' && post.role !== 'qa') return false;
    if (index === 0 || isLineFinding(post)) return !isAnswered(post, answered, lastByExecutor);
    const objects = post.kind === 'findings' || post.kind === 'question';
    return (
      objects && hasExecutorReplied && !isAnswered(post, answered, lastByExecutor, verdicts.get(post.role))
    );
  });
}

export function openOperatorText(timeline: Post[], answered: ReadonlySet<string>): OperatorText[] {
  const unmarked = timeline.filter(isUnmarkedAgents);
  const lastOnPull = unmarked.findLast((post) => post.place !== 'issue');
  const lastOnIssue = unmarked.findLast((post) => post.place === 'issue');
  const open: OperatorText[] = [];
  let asker: Role | null = null;
  for (const post of timeline) {
    if (post.kind === 'question') asker = post.role;
    else if (post.role === asker && post.marker?.kind !== 'launches' && post.marker?.kind !== 'notice')
      asker = null;
    if (!needsAnswer(post, asker !== null)) continue;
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
export function openFindings(timeline: Post[], answered: ReadonlySet<string>): Post[] {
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
export function openQuestions(timeline: Post[], threads: { posts: Post[] }[], verdicts: Verdicts): Post[] {
  const isReply = (post: Post): boolean => isOperators(post) && !isBotCommand(post.text);
  const replies = [...new Map(timeline.filter(isReply).map((post) => [post.place, post])).values()];
  const openAmong = (posts: Post[], ownReply?: Post): Post[] =>
    posts.filter((post) => {
      if (post.kind !== 'question') return false;
      const asked = { ...post, writtenAt: post.createdAt };
      return ![...replies, ownReply, verdicts.get(post.role)].some(
        (closer) => closer && follows(closer, asked),
      );
    });
  // A reviewer's question in a thread is about the code, and is the executor's to answer.
  const inline = threads.flatMap(({ posts }) =>
    openAmong(posts, posts.findLast(isReply)).filter(({ role }) => role === 'executor'),
  );
  return [...openAmong(timeline), ...inline];
}
