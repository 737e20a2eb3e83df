import type { TokenGap } from '@agent-loop/core/internal';
import { NOT_SERVED, unless } from '@agent-loop/rest';
import { SCOPES } from '../address.ts';
import type { Api } from '../http/api.ts';
import { ScopeError } from '../http/failures.ts';

/** Nothing has the id 0, so these change nothing. Each is refused for a missing scope before it is looked for. */
const EMPTY_WRITES = ['issues/comments/0', 'pulls/0/reviews/0'];

/** Gitea names a token's scopes only when it refuses a request, so we ask for what we have no use for. */
async function readScopes(api: Api): Promise<string[] | null> {
  try {
    await unless(NOT_SERVED, api.read('/notifications/new'));
    return null;
  } catch (error) {
    if (error instanceof ScopeError) return error.granted;
    throw error;
  }
}

/** Null when the server does not name the token's scopes. */
async function readLackingScopes(api: Api): Promise<string[] | null> {
  const granted = await readScopes(api);
  const isGranted = (scope: string): boolean =>
    [scope, scope.replace('read:', 'write:')].some((enough) => granted?.includes(enough));
  return granted && SCOPES.filter((scope) => !isGranted(scope));
}

/** For the time before the first write: a token that may post but not push would leave a claim behind. */
export async function requireScopes(api: Api): Promise<void> {
  const lacking = await readLackingScopes(api);
  if (lacking?.length) throw new ScopeError(lacking);
  if (lacking !== null) return;
  await api.read('/user');
  for (const path of EMPTY_WRITES) await unless(NOT_SERVED, api.write('DELETE', path));
}

export async function readTokenGaps(api: Api): Promise<TokenGap[]> {
  try {
    await requireScopes(api);
    return [];
  } catch (error) {
    if (error instanceof ScopeError) return [{ text: error.message, isFatal: true }];
    throw error;
  }
}
