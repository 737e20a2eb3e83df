import type { TokenGap } from '@agent-loop/core/internal';
import { hasStatus, unless } from '@agent-loop/rest';
import type { Api } from '../http/api.ts';
import type { RepositoryReader } from './repository.ts';

/** Fine-grained tokens and those of Apps, Actions' among them. GitHub does not say what these may do. */
const HAS_PERMISSIONS = /^(github_pat|ghs|ghu)_/;

interface Probe {
  permission: string;
  /** What happens without it. */
  loss: string;
  isFatal: boolean;
  send(): Promise<unknown>;
}

export async function readTokenGaps(
  api: Api,
  repository: RepositoryReader,
  token: string,
): Promise<TokenGap[]> {
  const { defaultBranch, isPrivate } = await repository.known();
  const scopes = (await api.rest.repos.get(api.at)).headers['x-oauth-scopes'];
  const probes = [
    ...readProbes(api, defaultBranch),
    ...(HAS_PERMISSIONS.test(token) ? writeProbes(api) : []),
  ];
  const gaps = scopes === undefined ? [] : scopeGaps(scopes.split(/, */), isPrivate);
  for (const { permission, loss, isFatal, send } of probes) {
    try {
      await unless([400, 404, 409, 410, 422, 501], send());
    } catch (error) {
      // Any other 403, such as an archived repository's, has its own remedy.
      if (!hasStatus(error, 403) || !error.remedy.startsWith('use a token')) throw error;
      gaps.push({ text: `it lacks the permission "${permission}", so ${loss}`, isFatal });
    }
  }
  return gaps;
}

function scopeGaps(scopes: string[], isPrivate: boolean): TokenGap[] {
  if (!scopes.includes('repo') && (isPrivate || !scopes.includes('public_repo'))) {
    return [{ text: 'it lacks the scope "repo", so it cannot post', isFatal: true }];
  }
  if (scopes.includes('workflow')) return [];
  return [
    {
      text: 'it lacks the scope "workflow", so git cannot push a change to a workflow with it',
      isFatal: false,
    },
  ];
}

function readProbes({ rest, at }: Api, ref: string): Probe[] {
  const one = { ...at, per_page: 1 };
  return [
    needed('Contents: read', 'it cannot read AGENTS.md', () =>
      rest.git.getRef({ ...at, ref: `heads/${ref}` }),
    ),
    needed('Issues: read', 'it sees no issue', () => rest.issues.listForRepo(one)),
    needed('Pull requests: read', 'it sees no pull request', () => rest.pulls.list(one)),
    needed('Commit statuses: read', 'CI cannot be read', () =>
      rest.repos.getCombinedStatusForRef({ ...one, ref }),
    ),
    useful('Checks: read', 'it sees the jobs of Actions, and no checks of other apps', () =>
      rest.checks.listForRef({ ...one, ref }),
    ),
    useful('Actions: read', "an agent gets no failed job's log", () =>
      rest.actions.listWorkflowRunsForRepo(one),
    ),
  ];
}

/** Each lacks a required field, so nothing is made: GitHub answers 422 if the token may write, and else 403. */
function writeProbes({ rest, at }: Api): Probe[] {
  const empty = at as never;
  return [
    needed('Issues: write', 'it cannot claim an issue', () => rest.issues.create(empty)),
    needed('Pull requests: write', 'it cannot open a pull request', () => rest.pulls.create(empty)),
    useful('Contents: write', 'it cannot merge, and git cannot push with it', () =>
      rest.git.createRef(empty),
    ),
  ];
}

function needed(permission: string, loss: string, send: Probe['send']): Probe {
  return { permission, loss, isFatal: true, send };
}

function useful(permission: string, loss: string, send: Probe['send']): Probe {
  return { permission, loss, isFatal: false, send };
}
