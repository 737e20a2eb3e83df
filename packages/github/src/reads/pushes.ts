import type { Pull } from '@agent-loop/core/internal';
import { text, time } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { type Listing, listing, readPage } from '../http/paging.ts';
import type { PullReading } from './shapes.ts';

const pushShape = z.object({
  id: z.number().default(0),
  ref: text,
  before: text,
  after: text,
  timestamp: time,
});

export type Push = z.infer<typeof pushShape>;

/** Newest first. */
export function pushListing(
  api: Api,
  filter: { owner?: string; repo?: string; ref?: string } = {},
): Listing<Push> {
  return listing(api.rest.repos.listActivities, { ...api.at, ...filter }, pushShape);
}

/** The latest pushes to a pull request's branch; none where GitHub does not show them. */
export async function readPushes(api: Api, { pull, headRepo }: PullReading): Promise<Push[]> {
  if (headRepo === null) return [];
  const [owner, repo] = (pull.isFork ? headRepo : api.repo).split('/');
  const ref = `refs/heads/${pull.branch}`;
  const page = await api.ifServed(`pushes of ${owner}/${repo}`, () =>
    readPage(pushListing(api, { owner, repo, ref })),
  );
  return (page?.items ?? []).filter((push) => push.ref === '' || push.ref === ref);
}

/** Only the last push counts. If an earlier one brought this head, the list lacks the push that restored it. */
export function pushOfHead(pushes: Push[], { head }: Pull): Push | undefined {
  const moves = pushes.filter(({ after }) => isCommit(after));
  const latest = Math.max(...moves.map(({ timestamp }) => timestamp));
  return moves.find(({ after, timestamp }) => after === head && timestamp === latest);
}

/** A branch's creation and deletion have zeros on one side. */
export function isCommit(sha: string): boolean {
  return /[^0]/.test(sha);
}
