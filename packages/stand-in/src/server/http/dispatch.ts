import * as z from 'zod';
import { found, invalid, Refusal } from '../refusal.ts';
import { actionsRoutes } from '../routes/actions.ts';
import { checkRoutes } from '../routes/checks.ts';
import { commentRoutes } from '../routes/comments.ts';
import { contentRoutes } from '../routes/contents.ts';
import { activity, historyRoutes } from '../routes/history.ts';
import { issueRoutes } from '../routes/issues.ts';
import { pullRoutes } from '../routes/pulls.ts';
import { repositoryRoutes } from '../routes/repository.ts';
import { reviewRoutes } from '../routes/reviews.ts';
import { profileShape } from '../shapes/accounts.ts';
import type { PushRecord } from '../state/records.ts';
import type { Host, RepoState } from '../state/repo-state.ts';
import type { User } from '../users.ts';
import { errorReply, jsonReply, type LoggedRequest, type Reply } from './exchange.ts';

// The first match wins, so `/commits/{name}/status` has to come before `/commits/{name}`.
const ROUTES = Object.entries({
  ...repositoryRoutes,
  ...contentRoutes,
  ...checkRoutes,
  ...actionsRoutes,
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
    if (request.path !== '/user') return dispatchToRepo(repos, request, user);
    if (user.isBot) throw new Refusal(403, 'Resource not accessible by integration');
    return jsonReply(profileShape(host, user));
  } catch (error) {
    const refusal = error instanceof z.ZodError ? invalid(z.prettifyError(error)) : error;
    if (!(refusal instanceof Refusal)) return errorReply(500, `The stand-in failed: ${String(error)}`);
    const errors = refusal.detail === null ? undefined : [{ code: 'custom', message: refusal.detail }];
    return errorReply(refusal.status, refusal.message, errors);
  }
}

function dispatchToRepo(repos: RepoState[], request: LoggedRequest, user: User): Reply {
  const [, name = '', id, rest] = found(REPO_PATH.exec(request.path));
  const query = new URLSearchParams(request.url.slice(request.path.length));
  const fork = rest === 'activity' ? findFork(repos, name) : undefined;
  if (fork) return activity({ repo: fork.repo, user, request, query, id: 0, name: '' }, fork.pushes);
  const repo = found(
    repos.find(
      (other) => other.settings.name.toLowerCase() === name.toLowerCase() || String(other.id) === id,
    ),
  );
  if (repo.settings.isPrivate && user.association === 'NONE' && !user.isBot)
    throw new Refusal(404, 'Not Found');
  for (const { pattern, handle } of ROUTES) {
    const match = pattern.exec(`${request.method} /${rest}`);
    if (match === null) continue;
    const parts = { id: Number(match.groups?.id), name: decodeURIComponent(match.groups?.name ?? '') };
    return handle({ repo, user, request, query, ...parts });
  }
  throw new Refusal(404, 'Not Found');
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
