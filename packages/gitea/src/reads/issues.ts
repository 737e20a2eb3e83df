import {
  type Comment,
  type Forge,
  type Issue,
  includesName,
  type Milestone,
} from '@agent-loop/core/internal';
import { byId, byNumber } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, orAbsent, parseReply, type Query } from '../http/api.ts';
import { readAll } from '../http/paging.ts';
import type { Access } from './access.ts';
import { commentShape, issueShape, labelShape } from './shapes.ts';
import { readTimeline, wasReopened } from './timeline.ts';

const milestoneShape = z
  .object({ id: z.number(), title: z.string() })
  .transform(({ id, title }) => ({ number: id, title }));
const blockerShape = z.object({ id: z.number(), number: z.number(), state: z.string() });

export type Label = z.infer<typeof labelShape>;

export async function readComments(api: Api, number: number): Promise<Comment[]> {
  const comments = await readAll(api, { path: `issues/${number}/comments`, item: commentShape, keyOf: byId });
  return comments.sort((left, right) => left.id - right.id);
}

/** The repository's own, oldest first. Its organisation's are not among them. */
export async function readLabels(api: Api): Promise<Label[]> {
  const labels = await readAll(api, { path: 'labels', item: labelShape, keyOf: byId });
  return labels.sort((left, right) => left.id - right.id);
}

export function labelsCalled(name: string, labels: Label[]): Label[] {
  return labels.filter((label) => includesName([name], label.name));
}

/** A repository with dependencies switched off answers 404. */
export async function readOpenBlockers(api: Api, number: number): Promise<number[]> {
  const listing = { path: `issues/${number}/dependencies`, item: blockerShape, keyOf: byId };
  return ((await orAbsent(readAll(api, listing))) ?? [])
    .filter(({ state }) => state !== 'closed')
    .map(byNumber);
}

export function readOpenMilestones(api: Api): Promise<Milestone[]> {
  return readAll(api, {
    path: 'milestones',
    query: { state: 'open' },
    item: milestoneShape,
    keyOf: byNumber,
  });
}

type IssueReader = Pick<
  Forge,
  'openIssues' | 'closedIssuesLabelled' | 'issue' | 'stateOf' | 'openBlockers' | 'labels' | 'openMilestones'
>;

export function createIssueReader(api: Api, access: Access): IssueReader {
  let reopenings = new Map<string, boolean>();

  async function list(filter: Query): Promise<Issue[]> {
    const query = { type: 'issues', ...filter };
    const listed = await readAll(api, {
      path: 'issues',
      query,
      item: issueShape,
      keyOf: ({ issue }) => issue.number,
    });
    const issues = listed.map(({ issue }) => issue).sort((left, right) => left.number - right.number);
    await access.vouchFor(issues);
    return issues;
  }

  /** Only the timeline tells, so it is read once for each state of an issue that has changed at all. */
  async function markReopened(issues: Issue[]): Promise<void> {
    const known = new Map<string, boolean>();
    async function mark(issue: Issue): Promise<void> {
      const state = `${issue.number} ${issue.updatedAt}`;
      issue.wasReopened =
        reopenings.get(state) ?? wasReopened((await orAbsent(readTimeline(api, issue.number))) ?? []);
      known.set(state, issue.wasReopened);
    }
    await Promise.all(issues.filter(({ createdAt, updatedAt }) => updatedAt > createdAt).map(mark));
    reopenings = known;
  }

  return {
    async openIssues() {
      const issues = await list({ state: 'open' });
      await markReopened(issues);
      return issues;
    },
    async closedIssuesLabelled(name) {
      // Gitea drops a filter that names no label, and would list every closed issue.
      const [label] = labelsCalled(name, await readLabels(api));
      const issues = label ? await list({ state: 'closed', labels: label.name }) : [];
      return issues.filter(({ labels }) => includesName(labels, name));
    },
    async issue(number) {
      const found = await orAbsent(api.get(`issues/${number}`, issueShape));
      if (!found || found.isPull) return null;
      const [comments, timeline] = await Promise.all([readComments(api, number), readTimeline(api, number)]);
      const issue = { ...found.issue, wasReopened: wasReopened(timeline) };
      await access.vouchFor([issue, ...comments]);
      return { issue, comments };
    },
    stateOf: async (number) => (await orAbsent(api.get(`issues/${number}`, issueShape)))?.issue.state ?? null,
    openBlockers: (number) => readOpenBlockers(api, number),
    labels: async () => (await readLabels(api)).map(({ name }) => name),
    openMilestones: () => readOpenMilestones(api),
  };
}

/** Times are whole seconds, so an edit in the second of the posting does not show. */
export async function readWasEdited(api: Api, id: number): Promise<boolean | null> {
  // An inline comment answers with no body.
  const reply = await orAbsent(api.read(`issues/comments/${id}`));
  if (!reply?.text) return null;
  const { createdAt, updatedAt } = parseReply(reply, commentShape);
  return updatedAt !== createdAt;
}
