import { NOT_SERVED, optionalTime, text, unless } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { readPage } from '../http/paging.ts';
import { listOf } from './shapes.ts';

const commitShape = z.object({ created: optionalTime, files: listOf(z.object({ filename: z.string() })) });

export interface Lead {
  count: number | null;
  /** The files that those commits touch. Null when there are more commits than a page. */
  files: string[] | null;
  /** The date that the newest one bears. */
  datedAt: number | null;
}

/** The commits that `tip` has and `other` lacks. Null when the server knows no such commit. */
export async function readLead(api: Api, tip: string, other: string, withFiles = true): Promise<Lead | null> {
  const query = { sha: tip, not: other, stat: 'false', verification: 'false', files: String(withFiles) };
  const page = await unless([404, 409, 422], readPage(api, { path: 'commits', query, item: commitShape }));
  if (page === null) return null;
  const { items, total } = page;
  const files = items.flatMap((commit) => commit.files.map(({ filename }) => filename));
  return { count: total, files: total === items.length ? files : null, datedAt: items[0]?.created ?? null };
}

export async function readCommitsBehind(api: Api, commit: string, base: string): Promise<number | null> {
  return (await readLead(api, base, commit, false))?.count ?? null;
}

const activityShape = z.object({ op_type: text, ref_name: text, content: text });

/** Whether the server has worked through the push that brought this head. False too when that was long ago. */
export async function isInFeed(api: Api, branch: string, head: string): Promise<boolean> {
  const page = await unless(NOT_SERVED, readPage(api, { path: 'activities/feeds', item: activityShape }));
  return (page?.items ?? []).some(
    ({ op_type, ref_name, content }) =>
      op_type === 'commit_repo' && ref_name === `refs/heads/${branch}` && content.includes(head),
  );
}
