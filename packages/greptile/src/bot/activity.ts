import type { Author, Check, InlineComment, PullSnapshot } from '@agent-loop/core/internal';
import { isGreptile, parseBody, parseDescription, type Statement } from './body.ts';

const APPS = ['greptile-apps', 'greptile-apps-staging'];

/** One of the bot's comments or reviews, or its block in the description. */
export interface Said<What extends Statement = Statement> {
  what: What;
  place: 'comment' | 'review' | 'description';
  id: number;
  /** Its last edit. The description's is not known, so that has the pull request's. */
  at: number;
  /** The commit of a review. */
  commit: string | null;
}

/** Everything of the bot's on one pull request. */
export interface Activity {
  head: string;
  /** Newest first, and the description last: its author can edit that. */
  said: Said[];
  /** The first comment of each of its threads. */
  threads: InlineComment[];
  /** Its newest run on the head. */
  run: Check | null;
}

export function isAuthor(author: Author): boolean {
  return isGreptile(author?.login);
}

/** By the app, because any workflow can give a job the same name. */
export function ownsCheck(check: Check): boolean {
  return (
    APPS.includes(check.app) ||
    (check.app === '' && check.source === 'run' && check.name === 'Greptile Review')
  );
}

export function activityOf({ pull, comments, reviews, inlineComments, checks }: PullSnapshot): Activity {
  const said: Said[] = [];
  for (const { id, author, body, updatedAt } of comments) {
    if (isAuthor(author))
      said.push({ what: parseBody(body, false), place: 'comment', id, at: updatedAt, commit: null });
  }
  for (const { id, author, body, state, submittedAt, commit } of reviews) {
    if (!isAuthor(author) || state === 'DISMISSED') continue;
    said.push({ what: parseBody(body, true), place: 'review', id, at: submittedAt, commit });
  }
  said.sort((left, right) => right.at - left.at || right.id - left.id);
  const described = parseDescription(pull.body);
  if (described)
    said.push({ what: described, place: 'description', id: 0, at: pull.updatedAt, commit: null });

  const runs = (checks ?? []).filter(ownsCheck).sort((left, right) => right.id - left.id);
  return {
    head: pull.head,
    said,
    threads: inlineComments.filter((comment) => isAuthor(comment.author) && comment.inReplyTo === null),
    run: runs[0] ?? null,
  };
}

export function saidOfKind<Kind extends Statement['kind']>(
  { said }: Activity,
  kind: Kind,
): Said<Extract<Statement, { kind: Kind }>>[] {
  return said.filter((item): item is Said<Extract<Statement, { kind: Kind }>> => item.what.kind === kind);
}

/** The number of findings that a finished run reports; null when it does not say. */
export function countIn(run: Check | null): number | null {
  const count = /\d files? reviewed, (\d+|no) comments? added/.exec(run?.summary ?? '')?.[1];
  if (count === undefined) return null;
  return count === 'no' ? 0 : Number(count);
}

/** A low score can end a complete review as `failure` or `neutral`, but a crash is `neutral` too. */
export function isComplete(run: Check | null): boolean {
  return run !== null && (['SUCCESS', 'FAILURE'].includes(run.detail) || countIn(run) !== null);
}
