import { randomUUID } from 'node:crypto';
import { inject } from 'vitest';
import { PASSWORD, STAGEHAND } from './server.ts';

/** What the docs say is enough. */
export const SCOPES = ['write:repository', 'write:issue', 'read:user'];

export const server = inject('gitea');

const users = new Map<string, Promise<unknown>>();
const tokens = new Map<string, Promise<string>>();

/** As a reverse proxy signs a user in. Gitea hashes a token anew for each request, which is half of its work. */
export function signedIn(login = STAGEHAND): Record<string, string> {
  return { 'x-webauth-user': login };
}

/** Straight to the server, as that user or else as the site admin. Throws unless it succeeds. */
export async function call(method: string, path: string, data?: object, as?: string) {
  return send(method, path, signedIn(as), data);
}

async function send(method: string, path: string, headers: object, data?: object) {
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    method,
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify(data),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
  return text === '' ? null : JSON.parse(text);
}

export function ensureUser(login: string): Promise<unknown> {
  const user = {
    username: login,
    email: `${login}@example.invalid`,
    password: PASSWORD,
    must_change_password: false,
  };
  // Another test file may have been quicker.
  if (!users.has(login))
    users.set(
      login,
      call('POST', 'admin/users', user).catch(() => call('GET', `users/${login}`)),
    );
  return users.get(login);
}

export function tokenOf(login = 'operator', scopes = SCOPES): Promise<string> {
  async function create(): Promise<string> {
    await ensureUser(login);
    const authorization = `Basic ${btoa(`${login}:${PASSWORD}`)}`;
    return (await send('POST', `users/${login}/tokens`, { authorization }, { name: randomUUID(), scopes }))
      .sha1;
  }
  const key = `${login} ${scopes}`;
  if (!tokens.has(key)) tokens.set(key, create());
  return tokens.get(key);
}
