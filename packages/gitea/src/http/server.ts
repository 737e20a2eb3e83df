import { RefusalError } from '@agent-loop/core/internal';
import { isInDoubt, parseJson } from '@agent-loop/rest';
import * as z from 'zod';
import { API_PATH } from '../address.ts';
import { exchange, isSuccess, type Reply, type Request } from './exchange.ts';
import { failureOf } from './failures.ts';

/** The first version whose API marks a draft. Forgejo's own numbers start above it, at 7. */
const OLDEST = { major: 1, minor: 22 };
const IDENTIFY_WITHIN_MS = 5000;

const versionShape = z.object({ version: z.string() });

function versionIn(reply: Reply): string | undefined {
  return isSuccess(reply) ? versionShape.safeParse(parseJson(reply.text)).data?.version : undefined;
}

/** How a server with `REQUIRE_SIGNIN_VIEW` answers. */
function wantsSignIn({ status, text }: Reply): boolean {
  return status === 403 && /^Only signed in user/i.test(text);
}

/** Asks without a token. Null when the server is neither, or does not answer. */
export async function identifyGitea(apiUrl: string): Promise<'gitea' | 'forgejo' | null> {
  const reply = await exchange(`${apiUrl}/version`, { deadlineMs: IDENTIFY_WITHIN_MS });
  const version = versionIn(reply);
  if (version === undefined) return wantsSignIn(reply) ? 'gitea' : null;
  return version.includes('+gitea-') ? 'forgejo' : 'gitea';
}

/** Throws unless the server is one that we can work with. The token is sent only once it has shown what it is. */
export async function checkServer(apiUrl: string, { token, deadlineMs }: Request): Promise<void> {
  const url = `${apiUrl}/version`;
  const site = apiUrl.replace(API_PATH, '');
  let reply = await exchange(url, { deadlineMs });
  const isGitea = wantsSignIn(reply) || versionIn(reply) !== undefined;
  if (!isGitea) {
    const error = failureOf('GET', reply);
    if (isInDoubt(error) || reply.status === 407) throw error;
    const remedy = 'set GITEA_URL to the address of its start page, with any port and sub-path';
    throw new RefusalError(`${site} is not a Gitea or Forgejo server`, remedy, 'run');
  }
  if (reply.url !== url) {
    const moved = reply.url.replace(`${API_PATH}/version`, '');
    throw new RefusalError(`${site} redirects to ${moved}`, 'set GITEA_URL to that, if it is yours', 'run');
  }
  if (wantsSignIn(reply)) reply = await exchange(url, { token, deadlineMs });
  if (!isSuccess(reply)) throw failureOf('GET', reply);

  // A build from source may have no number, and is taken as new.
  const [number, major, minor] = /^v?(\d+)\.(\d+)[\d.]*/.exec(versionIn(reply) ?? '') ?? [];
  if (Number(major) < OLDEST.major || (Number(major) === OLDEST.major && Number(minor) < OLDEST.minor)) {
    const remedy = `upgrade it to Gitea ${OLDEST.major}.${OLDEST.minor} or Forgejo 7, or later`;
    throw new RefusalError(`${site} runs version ${number}, which is too old`, remedy, 'run');
  }
}
