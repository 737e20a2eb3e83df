import { OutsideCallError, UsageError } from '@agent-loop/core/internal';
import { type Environment, fetchWithin, isLoopback, mayClear, type Remote } from '@agent-loop/rest';
import { apiUrlFor, PUBLIC_API } from './remote.ts';
import { findToken } from './token.ts';

const DEADLINE_MS = 15_000;

/**
 * Where the API is, and the token that may go there. `ghAuthToken` resolves to null when `gh` is missing or
 * signed out of that host.
 */
export async function findGitHubAccess(
  env: Environment,
  remote: Remote | null,
  ghAuthToken: (host: string | null) => Promise<string | null>,
): Promise<{ apiUrl: string; token: string }> {
  const apiUrl = apiUrlFor(env, remote);
  const host = webUrlOf(apiUrl).host;
  const isOwnServer = apiUrl !== PUBLIC_API && !host.endsWith('.ghe.com');
  const token = await findToken(env, () => ghAuthToken(isLoopback(apiUrl) ? null : host), isOwnServer);
  if (apiUrl !== PUBLIC_API && !env.GITHUB_API_URL?.trim()) await requireGitHub(apiUrl);
  return { apiUrl, token };
}

/** The site that an API belongs to. */
export function webUrlOf(apiUrl: string): URL {
  return new URL(new URL(apiUrl).origin.replace(/\/\/api\.(?=github\.com$|[^.]+\.ghe\.com$)/, '//'));
}

/** Asks without the token. A server in private mode refuses that, but in GitHub's way. */
export async function requireGitHub(apiUrl: string): Promise<void> {
  const { host, origin } = new URL(apiUrl);
  const fix = 'if it is, set GITHUB_API_URL to its API';
  const unanswered = (why: string): never => {
    throw new OutsideCallError(
      `origin's host ${host} did not say whether it is GitHub (${why}), so it got no token: ${fix}`,
      'transient',
    );
  };
  const request = { method: 'GET', headers: { 'user-agent': 'agent-loop' }, maxBytes: 2 ** 22 };
  const reply = await fetchWithin(DEADLINE_MS)(`${apiUrl}/meta`, request).catch((error: Error) =>
    unanswered(error.message),
  );
  const isGitHubs =
    ['x-github-request-id', 'x-github-enterprise-version'].some((name) => reply.headers.has(name)) ||
    (reply.status === 200 && reply.body.includes('"verifiable_password_authentication"'));
  if (isGitHubs && new URL(reply.url).origin === origin) return;
  if (mayClear(reply.status)) unanswered(`it answered ${reply.status}`);
  throw new UsageError(
    `origin's host ${host} does not answer as GitHub does, so it got no token: ${fix}; if it is another forge, set \`forge\``,
  );
}
