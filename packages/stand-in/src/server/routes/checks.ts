import * as z from 'zod';
import { jsonReply } from '../http/exchange.ts';
import { page } from '../http/lists.ts';
import { commitNamed, type Routes, requireWriter } from '../http/route.ts';
import { found } from '../refusal.ts';
import { repoShape } from '../shapes/accounts.ts';
import { annotationShape, checkRunShape, statusShape } from '../shapes/checks.ts';
import { addStatus, latestRuns, latestStatuses } from '../state/checks.ts';
import type { StatusRecord } from '../state/records.ts';

const newStatus = z.object({
  state: z.enum(['pending', 'success', 'failure', 'error']),
  context: z.string().default('default'),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
});

export const checkRoutes: Routes = {
  'GET /commits/{name}/check-runs': (call) => {
    const runs = (call.repo.suites.get(commitNamed(call)) ?? [])
      .flatMap((suite) => (call.query.get('filter') === 'all' ? suite.runs : latestRuns(suite)))
      .sort((a, b) => b.id - a.id);
    return page(call, runs, checkRunShape, (shaped) => ({ total_count: runs.length, check_runs: shaped }));
  },

  'GET /check-runs/{id}': ({ repo, id }) => jsonReply(checkRunShape(repo, found(repo.checkRuns.get(id)))),

  'GET /check-runs/{id}/annotations': (call) =>
    page(call, found(call.repo.checkRuns.get(call.id)).annotations, annotationShape),

  'GET /commits/{name}/status': (call) => {
    const { repo } = call;
    const sha = commitNamed(call);
    const statuses = latestStatuses(repo, sha);
    return page(call, statuses, statusShape, (shaped) => ({
      state: combinedState(statuses),
      sha,
      total_count: statuses.length,
      statuses: shaped,
      repository: repoShape(repo),
      commit_url: `${repo.apiUrl}/commits/${sha}`,
      url: `${repo.apiUrl}/commits/${sha}/status`,
    }));
  },

  'GET /commits/{name}/statuses': (call) =>
    page(call, (call.repo.statuses.get(commitNamed(call)) ?? []).toReversed(), statusShape),

  'POST /statuses/{name}': (call) => {
    requireWriter(call);
    const wish = newStatus.parse(call.request.body);
    const status = addStatus(call.repo, commitNamed(call), call.user, { ...wish, url: wish.target_url });
    return jsonReply(statusShape(call.repo, status), 201);
  },
};

/** With no statuses at all it is `pending`. */
function combinedState(statuses: StatusRecord[]): string {
  if (statuses.some(({ state }) => state === 'failure' || state === 'error')) return 'failure';
  return statuses.length > 0 && statuses.every(({ state }) => state === 'success') ? 'success' : 'pending';
}
