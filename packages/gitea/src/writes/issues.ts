import type { NewIssue } from '@agent-loop/core/internal';
import { createOnce, matcherOf, postsBy, unless } from '@agent-loop/rest';
import { type Api, parseReply } from '../http/api.ts';
import { readAll } from '../http/paging.ts';
import { readOpenBlockers, readOpenMilestones } from '../reads/issues.ts';
import { issueShape } from '../reads/shapes.ts';
import { createLabel } from './labels.ts';

const NEWEST_SEARCHED = 100;

/** Resolves to the issue's number. */
export async function createIssue(
  api: Api,
  { title, body, ...wish }: NewIssue,
  login: string,
): Promise<number> {
  const isIt = matcherOf(body, api.now());
  async function find(): Promise<number | undefined> {
    const listed = await readAll(api, {
      path: 'issues',
      query: { type: 'issues', state: 'all', created_by: login },
      item: issueShape.transform(({ issue }) => ({ ...issue, id: issue.number })),
      keyOf: ({ id }) => id,
      enough: NEWEST_SEARCHED,
    });
    return postsBy(login, listed).find(isIt)?.id;
  }

  api.stopSharing();
  const stored = await find();
  if (stored !== undefined) return stored;
  const labels: number[] = [];
  for (const name of wish.labels) labels.push(await createLabel(api, name));
  const milestones = wish.milestone === null ? [] : await readOpenMilestones(api);
  const data = {
    title,
    body,
    labels,
    milestone: milestones.find(({ title }) => title === wish.milestone)?.number,
  };
  return createOnce(
    api,
    async () => parseReply(await api.write('POST', 'issues', data), issueShape).issue.number,
    find,
  );
}

/** Gitea has no sub-issues. It answers a link that it has already, or that would close a circle, with a 500. */
export async function addBlockers(api: Api, issue: number, blockers: number[]): Promise<void> {
  const [owner, repo] = api.repo.split('/');
  const linked = await readOpenBlockers(api, issue);
  for (const index of blockers.filter((blocker) => !linked.includes(blocker))) {
    await unless(
      [400, 403, 404, 409, 422, 500],
      api.write('POST', `issues/${issue}/dependencies`, { owner, repo, index }),
    );
  }
}
