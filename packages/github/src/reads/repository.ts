import { type MergeMethod, OutsideCallError, type Repository } from '@agent-loop/core/internal';
import { NOT_SERVED, optionalString, text, unless } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { orAbsent, parsed } from '../http/reply.ts';

/** GitHub shows these only to a token that may push. */
const allowed = z.boolean().catch(true);

const repositoryShape = z.object({
  full_name: optionalString,
  default_branch: z.string(),
  private: z.boolean().catch(false),
  owner: z.object({ type: text }).nullish(),
  permissions: z.object({ push: z.boolean(), pull: z.boolean().optional() }).nullable().catch(null),
  allow_merge_commit: allowed,
  allow_squash_merge: allowed,
  allow_rebase_merge: allowed,
});

export interface RepositoryReader {
  read(): Promise<Repository>;
  /** The last reading, without a request when there is one. */
  known(): Promise<Repository>;
  isOrganizations(): Promise<boolean>;
  viewer(): Promise<string | null>;
  /** Null in an empty repository, and on a server that does not show refs. */
  defaultHead(): Promise<string | null>;
}

export function createRepositoryReader(api: Api): RepositoryReader {
  let last: Repository | undefined;
  let ownerType: string | undefined;
  let login: string | null | undefined;

  async function read(): Promise<Repository> {
    const raw = await orAbsent(parsed(api.rest.repos.get(api.at), repositoryShape));
    if (!raw) {
      const message = `GitHub has no repository ${api.repo} that this token may see: check the name and the token's access`;
      throw new OutsideCallError(message, 'refused');
    }
    const isAllowed = {
      merge: raw.allow_merge_commit,
      squash: raw.allow_squash_merge,
      rebase: raw.allow_rebase_merge,
    };
    ownerType = raw.owner?.type;
    last = {
      name: raw.full_name ?? api.repo,
      defaultBranch: raw.default_branch,
      isPrivate: raw.private,
      // These are an account's. An App has none, so it is told that it may not even read.
      canPush: raw.permissions?.pull === false ? null : (raw.permissions?.push ?? null),
      mergeMethods: (Object.keys(isAllowed) as MergeMethod[]).filter((method) => isAllowed[method]),
    };
    return last;
  }

  const known = async (): Promise<Repository> => last ?? read();

  return {
    read,
    known,
    isOrganizations: () => known().then(() => ownerType === 'Organization'),
    async viewer() {
      if (login !== undefined) return login;
      const user = await unless(
        NOT_SERVED,
        parsed(api.rest.users.getAuthenticated(), z.object({ login: z.string() })),
      );
      login = user?.login ?? null;
      return login;
    },
    async defaultHead() {
      const { defaultBranch } = await known();
      const head = await readBranchHead(api, defaultBranch);
      if (head !== null) return head;
      // The branch may have been renamed.
      const present = (await read()).defaultBranch;
      return present === defaultBranch ? null : readBranchHead(api, present);
    },
  };
}

export const refShape = z.object({ ref: text, object: z.object({ sha: z.string() }) });

export async function readBranchHead(api: Api, branch: string): Promise<string | null> {
  const request = api.rest.git.getRef({ ...api.at, ref: `heads/${branch}` });
  // An empty repository answers 409, and a branch that was renamed may lead to its new name.
  const found = await unless([404, 409, 501], parsed(request, refShape));
  return found && ['', `refs/heads/${branch}`].includes(found.ref) ? found.object.sha : null;
}

const comparisonShape = z.object({ behind_by: z.number().nullable().catch(null) });

export async function readCommitsBehind(api: Api, commit: string, base: string): Promise<number | null> {
  const request = api.rest.repos.compareCommitsWithBasehead({
    ...api.at,
    basehead: `${base}...${commit}`,
    per_page: 1,
  });
  return (await unless([...NOT_SERVED, 422], parsed(request, comparisonShape)))?.behind_by ?? null;
}
