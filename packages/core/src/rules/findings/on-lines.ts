// Where a reviewer's findings go, and which of their threads an approval settles.
import { parsePatch } from 'diff';
import * as z from 'zod';
import type { ReviewFinding } from '../../model/result-parts.ts';
import type { Role } from '../../model/roles.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Conversation } from '../protocol/conversation.ts';
import { isLineFinding } from '../protocol/open-posts.ts';
import type { Post } from '../protocol/post.ts';

/** A forge may throttle a larger review, and nobody reads one. */
const MAX_ON_LINES = 30;

/** `index` is the finding's in its result. */
export const linePlaceSchema = z.object({ index: z.number(), path: z.string(), line: z.number() });

export type LinePlace = z.infer<typeof linePlaceSchema>;

/** As git names it, however the agent did. */
export function pathInRepository(path: string, workdir: string): string {
  return (path.startsWith(`${workdir}/`) ? path.slice(workdir.length + 1) : path).replace(/^(\.\/)+/, '');
}

/** The findings whose line the diff shows on its new side, as a change or as context. */
export function placesInDiff(findings: readonly ReviewFinding[], diff: string, workdir: string): LinePlace[] {
  const hunks = new Map(parsePatch(diff).map((file) => [file.newFileName, file.hunks]));
  const places = findings.flatMap(({ path: given, line }, index) => {
    if (given === undefined || line === undefined) return [];
    const path = pathInRepository(given, workdir);
    const isShown = hunks
      .get(`b/${path}`)
      ?.some(({ newStart, newLines }) => newStart <= line && line < newStart + newLines);
    return isShown ? { index, path, line } : [];
  });
  return places.slice(0, MAX_ON_LINES);
}

/** What an approval with this marker id settles: the keys of the role's findings, and the threads to resolve. */
export function settledBy(
  approval: { id: string; role: Role },
  { inlineComments }: PullSnapshot,
  { timeline, threads }: Conversation,
): { keys: string[]; threads: number[] } {
  // A person may have reopened a thread that an earlier approval closed.
  const earlier = timeline.flatMap(({ kind, marker }) =>
    kind === 'approve' && marker?.id !== approval.id ? (marker?.answers ?? []) : [],
  );
  const isSettled = (post: Post): boolean =>
    isLineFinding(post) && post.role === approval.role && !earlier.includes(post.key);
  const resolvable = threads.filter(({ id, posts, unanswered }) => {
    const [first] = posts;
    const isAllHeard = inlineComments.every(
      (reply) => reply.inReplyTo !== id || reply.author?.isBot || posts.some((post) => post.id === reply.id),
    );
    const isOurs = first?.id === id && isLineFinding(first) && posts.some(isSettled);
    return isOurs && isAllHeard && unanswered.every(isSettled);
  });
  return {
    keys: threads.flatMap(({ posts }) => posts.filter(isSettled).map(({ key }) => key)),
    threads: resolvable.map(({ id }) => id),
  };
}
