import { type MergeMethod, OutsideCallError, type Repository } from '@agent-loop/core/internal';
import * as z from 'zod';
import { type Api, encodePath, NOT_SERVED } from '../http/api.ts';
import { orAbsent, unless } from '../http/reply.ts';
import { optionalString } from './shapes.ts';

/** GitHub shows these only to a token that may push. */
const allowed = z.boolean().catch(true);

const repositoryShape = z.object({
  full_name: optionalString,
  default_branch: z.string(),
  private: z.boolean().catch(false),
  permissions: z.object({ push: z.boolean() }).nullable().catch(null),
  allow_merge_commit: allowed,
  allow_squash_merge: allowed,
  allow_rebase_merge: allowed,
});

export interface RepositoryReader {
  read(): Promise<Repository>;
  /** The last reading, without a request when there is one. */
  known(): Promise<Repository>;
  viewer(): Promise<string | null>;
  /** Null in an empty repository, and on a server that does not show refs. */
  defaultHead(): Promise<string | null>;
}

export function createRepositoryReader(api: Api): RepositoryReader {
  let last: Repository | undefined;
  let login: string | null | undefined;

  async function read(): Promise<Repository> {
    const raw = await orAbsent(api.get(`/repos/${api.repo}`, repositoryShape));
    if (!raw) {
      const message = `GitHub has no repository ${api.repo} that this token may see: check the name and the token's access`;
      throw new OutsideCallError(message, 'refused');
    }
    const isAllowed = {
      merge: raw.allow_merge_commit,
      squash: raw.allow_squash_merge,
      rebase: raw.allow_rebase_merge,
    };
    last = {
      name: raw.full_name ?? api.repo,
      defaultBranch: raw.default_branch,
      isPrivate: raw.private,
      canPush: raw.permissions?.push ?? null,
      mergeMethods: (Object.keys(isAllowed) as MergeMethod[]).filter((method) => isAllowed[method]),
    };
    return last;
  }

  const known = async (): Promise<Repository> => last ?? read();

  return {
    read,
    known,
    async viewer() {
      if (login !== undefined) return login;
      const user = await unless(NOT_SERVED, api.get('/user', z.object({ login: z.string() })));
      login = user?.login ?? null;
      return login;
    },
    async defaultHead() {
      const head = await readBranchHead(api, (await known()).defaultBranch);
      // The branch may have been renamed.
      if (head === null) last = undefined;
      return head;
    },
  };
}

const refShape = z.object({ object: z.object({ sha: z.string() }) });

export async function readBranchHead(api: Api, branch: string): Promise<string | null> {
  // An empty repository answers 409.
  const ref = await unless([404, 409, 501], api.get(`git/ref/heads/${encodePath(branch)}`, refShape));
  return ref?.object.sha ?? null;
}

const comparisonShape = z.object({ behind_by: z.number().nullable().catch(null) });

export async function readCommitsBehind(api: Api, commit: string, base: string): Promise<number | null> {
  const path = `compare/${encodePath(base)}...${encodePath(commit)}`;
  return (
    (await unless([...NOT_SERVED, 422], api.get(path, comparisonShape, { per_page: 1 })))?.behind_by ?? null
  );
}
