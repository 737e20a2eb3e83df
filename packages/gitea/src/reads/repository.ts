import { type MergeMethod, RefusalError, type Repository } from '@agent-loop/core/internal';
import { unless } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, encodePath, orAbsent } from '../http/api.ts';
import { once } from '../http/once.ts';
import { loginShape } from './shapes.ts';

const RECENT_MS = 60_000;

const flag = z.boolean().catch(false);

const repositoryShape = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  private: flag,
  archived: flag,
  mirror: flag,
  has_actions: z.boolean().catch(true),
  permissions: z.object({ push: z.boolean() }).nullable().catch(null),
  allow_merge_commits: flag,
  allow_squash_merge: flag,
  allow_rebase: flag,
});

interface RepositoryReading {
  repository: Repository;
  hasActions: boolean;
}

export interface RepositoryReader {
  read(): Promise<RepositoryReading>;
  /** The last reading, if it is from the last minute. */
  recent(): Promise<RepositoryReading>;
  known(): Promise<Repository>;
  viewer(): Promise<string>;
}

export function createRepositoryReader(api: Api): RepositoryReader {
  let last: (RepositoryReading & { at: number }) | undefined;

  async function read(): Promise<RepositoryReading> {
    const raw = await orAbsent(api.get(`/repos/${api.repo}`, repositoryShape));
    if (!raw) {
      const words = `Gitea has no repository ${api.repo} that this token may see`;
      throw new RefusalError(words, "check the name and the token's access", 'run');
    }
    const isAllowed = {
      merge: raw.allow_merge_commits,
      squash: raw.allow_squash_merge,
      rebase: raw.allow_rebase,
    };
    const repository = {
      name: raw.full_name,
      defaultBranch: raw.default_branch,
      isPrivate: raw.private,
      canPush: raw.archived || raw.mirror ? false : (raw.permissions?.push ?? null),
      mergeMethods: (Object.keys(isAllowed) as MergeMethod[]).filter((method) => isAllowed[method]),
    };
    last = { repository, hasActions: raw.has_actions, at: api.clock.now() };
    return last;
  }

  async function recent(): Promise<RepositoryReading> {
    return last && Math.abs(api.clock.now() - last.at) < RECENT_MS ? last : read();
  }

  return {
    read,
    recent,
    known: async () => (await recent()).repository,
    viewer: once(() => api.get('/user', loginShape)),
  };
}

const refShape = z.object({ ref: z.string(), object: z.object({ sha: z.string() }) });
const refsShape = z.union([z.array(refShape), refShape.transform((ref) => [ref])]);

/** `name` comes after `refs/`. The server lists every ref that starts with it. */
export async function readRef(api: Api, name: string): Promise<string | null> {
  const refs = await unless([404, 409], api.get(`git/refs/${encodePath(name)}`, refsShape));
  return refs?.find(({ ref }) => ref === `refs/${name}`)?.object.sha ?? null;
}

export function readBranchHead(api: Api, branch: string): Promise<string | null> {
  return readRef(api, `heads/${branch}`);
}
