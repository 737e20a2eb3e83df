import * as z from 'zod';
import { found, invalid, Refusal } from '../refusal.ts';
import { actionsRoutes } from '../routes/actions.ts';
import { checkRoutes } from '../routes/checks.ts';
import { commentRoutes } from '../routes/comments.ts';
import { contentRoutes } from '../routes/contents.ts';
import { graphql } from '../routes/graphql.ts';
import { activity, historyRoutes } from '../routes/history.ts';
import { issueRoutes } from '../routes/issues.ts';
import { protectionRoutes } from '../routes/protection.ts';
import { pullRoutes } from '../routes/pulls.ts';
import { repositoryRoutes } from '../routes/repository.ts';
import { reviewRoutes } from '../routes/reviews.ts';
import { profileShape } from '../shapes/accounts.ts';
import type { PushRecord } from '../state/records.ts';
import type { Host, RepoState } from '../state/repo-state.ts';
import type { User } from '../users.ts';
import { errorReply, jsonReply, type LoggedRequest, type Reply } from './exchange.ts';
import { requireGrant } from './grants.ts';

// The first match wins, so `/commits/{name}/status` has to come before `/commits/{name}`.
const ROUTES = Object.entries({
  ...repositoryRoutes,
  ...contentRoutes,
  ...checkRoutes,
  ...actionsRoutes,
  ...protectionRoutes,
  ...historyRoutes,
  ...issueRoutes,
  ...commentRoutes,
  ...pullRoutes,
  ...reviewRoutes,
}).map(([route, handle]) => {
  const source = route.replace('{id}', '(?<id>\\d+)').replace('{name}', '(?<name>.+)');
  return { pattern: new RegExp(`^${source}$`), handle };
});

const REPO_PATH = /^\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))\/?(.*)$/;

export function dispatch(host: Host, repos: RepoState[], request: LoggedRequest, user: User): Reply {
  try {
    if (request.path === '/graphql') return graphql(repos, request.body, user);
    if (request.path !== '/user') return dispatchToRepo(repos, request, user);
    if (user.isBot) throw new Refusal(403, 'Resource not accessible by integration');
    return jsonReply(profileShape(host, user));
  } catch (error) {
    const refusal = error instanceof z.ZodError ? invalid(z.prettifyError(error)) : error;
    if (!(refusal instanceof Refusal)) return errorReply(500, `The stand-in failed: ${String(error)}`);
    const errors = refusal.detail === null ? undefined : [{ code: 'custom', message: refusal.detail }];
    const reply = errorReply(refusal.status, refusal.message, errors);
    return { ...reply, headers: { ...reply.headers, ...refusal.headers } };
  }
}

function dispatchToRepo(repos: RepoState[], request: LoggedRequest, user: User): Reply {
  const [, name = '', id, rest = ''] = found(REPO_PATH.exec(request.path));
  const query = new URLSearchParams(request.url.slice(request.path.length));
  const fork = rest === 'activity' ? findFork(repos, name) : undefined;
  if (fork) return activity({ repo: fork.repo, user, request, query, id: 0, name: '' }, fork.pushes);
  const renamed = repos.find(({ formerNames }) => formerNames.includes(name.toLowerCase()));
  if (renamed) return moved(request, `/repos/${name}`, `${renamed.host.url}/repositories/${renamed.id}`);
  const repo = found(
    repos.find(
      (other) => other.settings.name.toLowerCase() === name.toLowerCase() || String(other.id) === id,
    ),
  );
  if (repo.settings.isPrivate && user.role === 'none') throw new Refusal(404, 'Not Found');
  requireGrant(user, request.method, rest);
  if (repo.settings.isArchived && request.method !== 'GET')
    throw new Refusal(403, 'Repository was archived so is read-only.');
  const [issuePath = '', number] = /^issues\/(\d+)/.exec(rest) ?? [];
  const movedTo = repo.items[Number(number) - 1]?.movedTo;
  if (movedTo) return moved(request, request.path.slice(0, -rest.length) + issuePath, movedTo);
  for (const { pattern, handle } of ROUTES) {
    const match = pattern.exec(`${request.method} /${rest}`);
    if (match === null) continue;
    const parts = { id: Number(match.groups?.id), name: decodeURIComponent(match.groups?.name ?? '') };
    return handle({ repo, user, request, query, ...parts });
  }
  throw new Refusal(404, 'Not Found');
}

function moved(request: LoggedRequest, from: string, to: string): Reply {
  const url = to + request.url.slice(from.length);
  return jsonReply({ message: 'Moved Permanently', url }, request.method === 'GET' ? 301 : 307, {
    location: url,
  });
}

/** Of a fork, only the activity list is served. */
function findFork(repos: RepoState[], name: string): { repo: RepoState; pushes: PushRecord[] } | undefined {
  const forks = repos.map((repo) => {
    const suffix = repo.settings.name.slice(repo.owner.length);
    const pushes = repo.forkPushes.filter(
      ({ author }) => author.login !== repo.owner && author.login + suffix === name,
    );
    return { repo, pushes };
  });
  return forks.find((fork) => fork.pushes.length > 0);
}
