import type { NewIssue } from '@agent-loop/core/internal';
import { createOnce, matcherOf, NOT_SERVED, postsBy, unless } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { listing, pagesOf } from '../http/paging.ts';
import { parsed } from '../http/reply.ts';
import { REPEATABLE } from '../http/transport.ts';
import { issuesAmong, readOpenMilestones } from '../reads/issues.ts';
import { issueShape } from '../reads/shapes.ts';

/** An earlier try is looked for among this many pages of the newest that we opened. */
const PAGES_SEARCHED = 5;
/** A link that is there already answers 422, and so does one past GitHub's limits. */
const NOT_LINKED = [...NOT_SERVED, 422];

const identityShape = z.object({ id: z.number(), number: z.number() });

export async function createIssue(api: Api, viewer: string | null, wish: NewIssue): Promise<number> {
  const { title, body, labels } = wish;
  const isIt = matcherOf(body, api.now());

  async function find(): Promise<number | undefined> {
    const filter = {
      state: 'all',
      sort: 'created',
      direction: 'desc',
      creator: viewer ?? undefined,
    } as const;
    let count = 0;
    for await (const { items } of pagesOf(
      api,
      listing(api.rest.issues.listForRepo, { ...api.at, ...filter }, issueShape),
    )) {
      const found = postsBy(
        viewer,
        issuesAmong(items).map((issue) => ({ ...issue, id: issue.number })),
      ).find(isIt);
      if (found || ++count === PAGES_SEARCHED) return found?.id;
    }
    return undefined;
  }

  async function create(): Promise<number> {
    const milestones = wish.milestone ? await readOpenMilestones(api) : [];
    const milestone = milestones.find((open) => open.title === wish.milestone)?.number;
    return (
      await parsed(api.rest.issues.create({ ...api.at, title, body, labels, milestone }), identityShape)
    ).number;
  }

  api.stopSharing();
  return (await find()) ?? createOnce(api, create, find);
}

export async function linkIssue(
  { rest: { issues }, at }: Api,
  number: number,
  { parent, blockedBy }: { parent: number; blockedBy: number[] },
): Promise<void> {
  /** A link takes the other issue's id, not its number. */
  const link = (other: number, send: (id: number) => Promise<unknown>): Promise<unknown> =>
    unless(
      NOT_LINKED,
      parsed(issues.get({ ...at, issue_number: other }), identityShape).then(({ id }) => send(id)),
    );

  const here = { ...at, ...REPEATABLE };
  await link(number, (id) => issues.addSubIssue({ ...here, issue_number: parent, sub_issue_id: id }));
  for (const blocker of blockedBy)
    await link(blocker, (id) =>
      issues.addBlockedByDependency({ ...here, issue_number: number, issue_id: id }),
    );
}
