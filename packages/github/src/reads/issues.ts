import type { Comment, Issue, IssueSnapshot, Milestone } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Api, Query } from '../http/api.ts';
import { byId, byNumber, readAll } from '../http/paging.ts';
import { orAbsent } from '../http/reply.ts';
import { commentShape, issueShape, labelShape, text } from './shapes.ts';

/** In this order a new item changes the last page alone, so the others stay cached. */
export const OLDEST_FIRST = { sort: 'created', direction: 'asc' };

export async function readComments(api: Api, number: number): Promise<Comment[]> {
  const comments = await readAll(api, { path: `issues/${number}/comments`, item: commentShape, keyOf: byId });
  return comments.sort((left, right) => left.id - right.id);
}

export async function readIssues(api: Api, filter: Query & { state: Issue['state'] }): Promise<Issue[]> {
  const query = { ...filter, ...OLDEST_FIRST };
  const listed = await readAll(api, {
    path: 'issues',
    query,
    item: issueShape,
    keyOf: ({ issue }) => issue.number,
  });
  return listed
    .filter(({ isPull }) => !isPull)
    .map(({ issue }) => issue)
    .sort((left, right) => left.number - right.number);
}

export async function readIssue(api: Api, number: number): Promise<IssueSnapshot | null> {
  const found = await orAbsent(api.get(`issues/${number}`, issueShape));
  // An issue that was moved to another repository redirects to its number there.
  if (!found || found.isPull || found.issue.number !== number) return null;
  return { issue: found.issue, comments: await readComments(api, number) };
}

export async function readState(api: Api, number: number): Promise<Issue['state'] | null> {
  return (await orAbsent(api.get(`issues/${number}`, issueShape)))?.issue.state ?? null;
}

const blockerShape = z.object({ number: z.number(), state: z.string(), repository_url: text });

export async function readOpenBlockers(api: Api, issue: number): Promise<number[]> {
  const path = `issues/${issue}/dependencies/blocked_by`;
  const keyOf = (blocker: z.infer<typeof blockerShape>): string =>
    `${blocker.repository_url}#${blocker.number}`;
  const blockers = await api.ifServed(path, () => readAll(api, { path, item: blockerShape, keyOf }));
  return (blockers ?? []).filter(({ state }) => state === 'open').map(byNumber);
}

export function readLabels(api: Api): Promise<string[]> {
  return readAll(api, { path: 'labels', item: labelShape, keyOf: (name) => name });
}

const milestoneShape = z.object({ number: z.number(), title: z.string() });

export function readOpenMilestones(api: Api): Promise<Milestone[]> {
  return readAll(api, {
    path: 'milestones',
    query: { state: 'open' },
    item: milestoneShape,
    keyOf: byNumber,
  });
}
