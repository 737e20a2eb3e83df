import type { Comment, Issue, IssueSnapshot, Milestone } from '@agent-loop/core/internal';
import { byId, byNumber, text } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, nullIfRefused } from '../http/api.ts';
import { type Listing, listing, readAll } from '../http/paging.ts';
import { orAbsent, parsed } from '../http/reply.ts';
import { commentShape, issueShape, labelShape } from './shapes.ts';

/** In this order a new item changes the last page alone, so the others stay cached. */
export const OLDEST_FIRST = { sort: 'created', direction: 'asc' } as const;

export type ListedIssue = z.infer<typeof issueShape>;

interface Filter {
  state: Issue['state'];
  labels?: string;
  page?: number;
}

export async function readComments(api: Api, number: number): Promise<Comment[]> {
  const list = listing(api.rest.issues.listComments, { ...api.at, issue_number: number }, commentShape);
  return (await readAll(api, list, byId)).sort((left, right) => left.id - right.id);
}

export function issueListing(api: Api, filter: Filter): Listing<ListedIssue> {
  return listing(api.rest.issues.listForRepo, { ...api.at, ...filter, ...OLDEST_FIRST }, issueShape);
}

/** As GitHub lists them: with the pull requests. */
export function readListedIssues(api: Api, filter: Filter): Promise<ListedIssue[]> {
  return readAll(api, issueListing(api, filter), ({ issue }) => issue.number);
}

export function issuesAmong(listed: ListedIssue[]): Issue[] {
  return listed
    .filter(({ isPull }) => !isPull)
    .map(({ issue }) => issue)
    .sort((left, right) => left.number - right.number);
}

function readItem(api: Api, number: number): Promise<ListedIssue | null> {
  return orAbsent(parsed(api.rest.issues.get({ ...api.at, issue_number: number }), issueShape));
}

/** With `isExpected`, its comments are asked for before it is known to be there. */
export async function readIssue(
  api: Api,
  number: number,
  listed?: ListedIssue,
  isExpected = false,
): Promise<IssueSnapshot | null> {
  const [found, early] = await Promise.all([
    listed ?? readItem(api, number),
    isExpected ? orAbsent(readComments(api, number)) : null,
  ]);
  if (!found || found.isPull || found.issue.number !== number) return null;
  return { issue: found.issue, comments: early ?? (await readComments(api, number)) };
}

export async function readState(api: Api, number: number): Promise<Issue['state'] | null> {
  return (await readItem(api, number))?.issue.state ?? null;
}

const LAST_EDIT = 'query ($id: ID!) { node(id: $id) { ... on IssueComment { lastEditedAt } } }';
const lastEditShape = z.object({ node: z.object({ lastEditedAt: z.string().nullable() }) });

/** REST's two times can differ with no edit, and be the same after one within the second. */
export async function readWasEdited(api: Api, id: number): Promise<boolean | null> {
  const comment = await orAbsent(
    parsed(api.rest.issues.getComment({ ...api.at, comment_id: id }), z.object({ node_id: text })),
  );
  const answer =
    comment && (await api.graphql(LAST_EDIT, { id: comment.node_id }, lastEditShape).catch(nullIfRefused));
  return answer && answer.node.lastEditedAt !== null;
}

const blockerShape = z.object({ number: z.number(), state: z.string(), repository_url: text });

export async function readOpenBlockers(api: Api, issue: number): Promise<number[]> {
  const list = listing(
    api.rest.issues.listDependenciesBlockedBy,
    { ...api.at, issue_number: issue },
    blockerShape,
  );
  const blockers = await api.ifServed(`blockers of ${issue}`, () =>
    readAll(api, list, ({ repository_url, number }) => `${repository_url}#${number}`),
  );
  return (blockers ?? []).filter(({ state }) => state === 'open').map(byNumber);
}

export function readLabels(api: Api): Promise<string[]> {
  return readAll(api, listing(api.rest.issues.listLabelsForRepo, api.at, labelShape), (name) => name);
}

const milestoneShape = z.object({ number: z.number(), title: z.string() });

export function readOpenMilestones(api: Api): Promise<Milestone[]> {
  return readAll(
    api,
    listing(api.rest.issues.listMilestones, { ...api.at, state: 'open' }, milestoneShape),
    byNumber,
  );
}
