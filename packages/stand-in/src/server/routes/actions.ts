import { timestamp } from '../clock.ts';
import { readFile, type TreeEntry, treeEntries } from '../git/history.ts';
import { emptyReply, errorReply, type Json, jsonReply, type Reply, textReply } from '../http/exchange.ts';
import { page } from '../http/lists.ts';
import { type Call, commitNamed, type Routes, requireWriter } from '../http/route.ts';
import { found } from '../refusal.ts';
import { filled, identity } from '../shapes/accounts.ts';
import { jobShape, workflowId, workflowRunId, workflowRunShape } from '../shapes/checks.ts';
import { ACTIONS, conclusionOf, isPassing, latestRuns, rerun } from '../state/checks.ts';
import type { CheckRunRecord, SuiteRecord } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';

/** Stands in for the storage host that GitHub redirects to. It takes no token. */
export const LOG_DOWNLOADS = '/log-downloads/';

export const actionsRoutes: Routes = {
  'GET /actions/workflows': (call) => {
    const files = treeEntries(call.repo.git, commitNamed(call, 'HEAD')).filter((entry) =>
      /^\.github\/workflows\/[^/]+\.ya?ml$/.test(entry.path),
    );
    return page(call, files, workflowShape, (workflows) => ({ total_count: files.length, workflows }));
  },

  'GET /actions/runs': (call) => {
    const status = call.query.get('status');
    const suites = workflowRuns(call.repo, call.query.get('head_sha'))
      .filter((suite) => status === null || status === (conclusionOf(suite) ?? 'in_progress'))
      .sort((a, b) => b.id - a.id);
    return page(call, suites, workflowRunShape, (runs) => ({
      total_count: suites.length,
      workflow_runs: runs,
    }));
  },

  'GET /actions/runs/{id}/jobs': (call) => {
    const suite = workflowRunOf(call);
    const runs = call.query.get('filter') === 'all' ? suite.runs : latestRuns(suite);
    return page(call, runs, jobShape, (jobs) => ({ total_count: runs.length, jobs }));
  },

  'GET /actions/jobs/{id}': (call) => jsonReply(jobShape(call.repo, jobOf(call))),

  'GET /actions/jobs/{id}/logs': (call) => {
    found(jobOf(call).log);
    return emptyReply(302, { location: `${call.repo.host.url}${LOG_DOWNLOADS}${call.id}` });
  },

  'POST /actions/runs/{id}/rerun': (call) => {
    requireWriter(call);
    rerun(call.repo, latestRuns(workflowRunOf(call)));
    return jsonReply({}, 201);
  },

  'POST /actions/runs/{id}/rerun-failed-jobs': (call) => {
    requireWriter(call);
    rerun(
      call.repo,
      latestRuns(workflowRunOf(call)).filter((run) => !isPassing(run)),
    );
    return jsonReply({}, 201);
  },

  'POST /actions/jobs/{id}/rerun': (call) => {
    requireWriter(call);
    rerun(call.repo, [jobOf(call)]);
    return jsonReply({}, 201);
  },
};

/** Actions starts every line of a log with a time. */
export function logDownload(repos: RepoState[], path: string): Reply {
  const id = Number(path.slice(LOG_DOWNLOADS.length));
  const run = repos.map((repo) => repo.checkRuns.get(id)).find(Boolean);
  if (run === undefined || run.log === null) return errorReply(404, 'Not Found');
  const time = timestamp(run.startedAt).replace('Z', '.0000000Z');
  const lines = run.log.trimEnd().split('\n');
  return textReply(lines.map((line) => `${time} ${line}\n`).join(''));
}

function workflowRuns(repo: RepoState, commit: string | null): SuiteRecord[] {
  const suites = commit === null ? [...repo.suites.values()].flat() : (repo.suites.get(commit) ?? []);
  return suites.filter((suite) => suite.app === ACTIONS);
}

function workflowRunOf({ repo, id }: Call): SuiteRecord {
  return found(workflowRuns(repo, null).find((suite) => workflowRunId(suite) === id));
}

function jobOf({ repo, id }: Call): CheckRunRecord {
  const run = repo.checkRuns.get(id);
  return found(run?.suite.app === ACTIONS ? run : null);
}

function workflowShape(repo: RepoState, file: TreeEntry): Json {
  const text = readFile(repo.git, found(repo.resolve('HEAD')), file.path) ?? '';
  const name = /^name: *(.+)$/m.exec(text)?.[1] ?? file.path;
  return {
    ...identity(workflowId(name)),
    name,
    path: file.path,
    state: 'active',
    ...filled('created_at updated_at', timestamp(repo.createdAt)),
    ...filled('url html_url badge_url', `${repo.apiUrl}/actions/workflows/${workflowId(name)}`),
  };
}
