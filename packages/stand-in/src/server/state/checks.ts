import { Refusal } from '../refusal.ts';
import type { User } from '../users.ts';
import { limited } from './issues.ts';
import type { Annotation, CheckRunRecord, StatusRecord, StatusState, SuiteRecord } from './records.ts';
import type { RepoState } from './repo-state.ts';

export const ACTIONS = 'github-actions';
const MAX_STATUS_DESCRIPTION = 140;

export interface CheckResult {
  /** `success`, `failure`, `neutral` and so on. Without one the check is still running. */
  conclusion?: string;
  status?: 'queued' | 'in_progress' | 'completed' | 'waiting';
  title?: string;
  summary?: string;
  log?: string;
  /** Null for a job of which no step ran. */
  step?: string | null;
  annotations?: Annotation[];
}

export interface NewCheck extends CheckResult {
  /** The defaults are `test`, `github-actions`, `CI` and `pull_request`. */
  name?: string;
  app?: string;
  workflow?: string;
  event?: string;
}

export interface NewStatus {
  context: string;
  state: StatusState;
  description?: string | null;
  url?: string | null;
}

/** Updates the check if it is still running. A finished one stays listed, superseded by a new suite. */
export function setCheck(repo: RepoState, commit: string, check: NewCheck): CheckRunRecord {
  const { name = 'test', app = ACTIONS, workflow = 'CI', event = 'pull_request' } = check;
  const suites = repo.suites.get(commit) ?? [];
  let suite = suites.findLast(
    (other) => other.app === app && other.workflow === workflow && other.event === event,
  );
  const earlier = suite?.runs.findLast((run) => run.name === name);
  if (earlier !== undefined && earlier.status !== 'completed') return updateRun(repo, earlier, check);
  if (suite === undefined || earlier !== undefined) {
    suite = { id: repo.host.nextId(), commit, app, workflow, event, createdAt: repo.now(), runs: [] };
    repo.suites.set(commit, [...suites, suite]);
  }
  return updateRun(repo, queueRun(repo, suite, name), check);
}

/** A workflow run that has no job: it waits for approval, or its file is invalid. */
export function addJoblessRun(
  repo: RepoState,
  commit: string,
  run: Pick<NewCheck, 'workflow' | 'event'> & { conclusion: string },
): void {
  const { workflow = 'CI', event = 'pull_request', conclusion } = run;
  const suite = {
    id: repo.host.nextId(),
    commit,
    app: ACTIONS,
    workflow,
    event,
    createdAt: repo.now(),
    runs: [],
    conclusion,
  };
  repo.suites.set(commit, [...(repo.suites.get(commit) ?? []), suite]);
}

/** Null while a job is going. */
export function conclusionOf(suite: SuiteRecord): string | null {
  const runs = latestRuns(suite);
  if (runs.some((run) => run.status !== 'completed')) return null;
  const worst =
    runs.find((run) => run.conclusion === 'failure') ?? runs.find((run) => !isPassing(run)) ?? runs[0];
  return worst?.conclusion ?? suite.conclusion ?? null;
}

export function isPassing({ conclusion }: CheckRunRecord): boolean {
  return conclusion === 'success' || conclusion === 'skipped' || conclusion === 'neutral';
}

export function updateRun(repo: RepoState, run: CheckRunRecord, result: CheckResult): CheckRunRecord {
  run.status = result.status ?? (result.conclusion === undefined ? 'in_progress' : 'completed');
  run.conclusion = result.conclusion ?? null;
  run.completedAt = run.status === 'completed' ? repo.now() : null;
  run.title = result.title ?? run.title;
  run.summary = result.summary ?? run.summary;
  run.log = result.log ?? run.log;
  if (result.step !== undefined) run.step = result.step;
  run.annotations = result.annotations ?? run.annotations;
  return run;
}

export function rerun(repo: RepoState, runs: CheckRunRecord[]): void {
  if (runs.some((run) => run.suite.runs.some((other) => other.status !== 'completed'))) {
    throw new Refusal(403, 'The workflow run containing this job is already running');
  }
  for (const run of runs) repo.events.emit('rerun', queueRun(repo, run.suite, run.name));
}

/** `filter=latest` hides earlier attempts, but only inside one suite. */
export function latestRuns(suite: SuiteRecord): CheckRunRecord[] {
  return [...new Map(suite.runs.map((run) => [run.name, run])).values()];
}

export function addStatus(repo: RepoState, commit: string, author: User, status: NewStatus): StatusRecord {
  const record = {
    id: repo.host.nextId(),
    author,
    context: status.context,
    state: status.state,
    description: limited('description', status.description ?? '', MAX_STATUS_DESCRIPTION) || null,
    url: status.url ?? null,
    createdAt: repo.now(),
  };
  repo.statuses.set(commit, [...(repo.statuses.get(commit) ?? []), record]);
  return record;
}

export function latestStatuses(repo: RepoState, commit: string): StatusRecord[] {
  const statuses = repo.statuses.get(commit) ?? [];
  return [...new Map(statuses.map((status) => [status.context.toLowerCase(), status])).values()];
}

function queueRun(repo: RepoState, suite: SuiteRecord, name: string): CheckRunRecord {
  const run: CheckRunRecord = {
    id: repo.host.nextId(),
    suite,
    name,
    status: 'queued',
    conclusion: null,
    title: null,
    summary: null,
    log: null,
    step: 'Run the job',
    annotations: [],
    startedAt: repo.now(),
    completedAt: null,
  };
  suite.runs.push(run);
  repo.checkRuns.set(run.id, run);
  return run;
}
