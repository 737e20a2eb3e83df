import { type Check, currentChecks, OutsideCallError } from '@agent-loop/core/internal';
import { type Api, encodePath } from '../http/api.ts';
import { byId, readAll } from '../http/paging.ts';
import { unless } from '../http/reply.ts';
import {
  ACTIONS_APP,
  type CheckRun,
  checkOfRun,
  checkRunShape,
  outcomeOf,
  statusShape,
  type WorkflowRun,
  workflowRunShape,
} from './check-shapes.ts';

/** Ends the name of a check that stands for a whole workflow run, so that it never shares a job's name. */
const WHOLE_RUN = ' (workflow run)';
const LOG_TAIL_LENGTH = 20_000;

export interface ChecksReading {
  checks: Check[];
  /** True when the token may not read check runs, so that only Actions' jobs were seen. */
  isActionsOnly: boolean;
}

export function isWholeRun(check: Check): boolean {
  return check.app === ACTIONS_APP && check.name === check.workflow + WHOLE_RUN;
}

/** Null when they could not all be read. Dead credentials and rate limits are still thrown. */
export async function readChecks(api: Api, commit: string): Promise<ChecksReading | null> {
  try {
    return await readChecksOrFail(api, commit);
  } catch (error) {
    if (error instanceof OutsideCallError && error.failure !== 'credentials' && error.retryAt === null)
      return null;
    throw error;
  }
}

export async function readChecksOrFail(api: Api, commit: string): Promise<ChecksReading | null> {
  const base = `commits/${encodePath(commit)}`;
  const runListing = { path: `${base}/check-runs`, query: { filter: 'all' }, field: 'check_runs' };
  const [checkRuns, statuses, workflowRuns] = await Promise.all([
    api.ifServed(
      'check-runs',
      () => readAll(api, { ...runListing, item: checkRunShape, keyOf: byId }),
      [403],
    ),
    readAll(api, {
      path: `${base}/status`,
      field: 'statuses',
      item: statusShape,
      keyOf: ({ id, name }) => `${id} ${name}`,
    }),
    readWorkflowRuns(api, commit),
  ]);
  const runs = checkRuns ?? (await readJobs(api, workflowRuns ?? []));
  if (runs === null) return null;
  return { checks: [...joined(runs, workflowRuns), ...statuses], isActionsOnly: checkRuns === null };
}

/** Empty on a server without Actions; null when the token may not read them. */
function readWorkflowRuns(api: Api, commit: string): Promise<WorkflowRun[] | null> {
  const path = 'actions/runs';
  const listing = {
    path,
    query: { head_sha: commit },
    field: 'workflow_runs',
    item: workflowRunShape,
    keyOf: byId,
  };
  const read = async (): Promise<WorkflowRun[]> => {
    const runs = await api.ifServed(path, () => readAll(api, listing), [404, 501]);
    return (runs ?? []).filter((run) => run.head_sha === '' || run.head_sha.startsWith(commit));
  };
  return api.ifServed(`${path} for this token`, read, [403]);
}

/** Without a workflow run nothing shows that this repository's CI is Actions, so the answer is null. */
async function readJobs(api: Api, workflowRuns: WorkflowRun[]): Promise<CheckRun[] | null> {
  if (workflowRuns.length === 0) return null;
  const jobs = workflowRuns.map(async (run) => {
    const listing = { path: `actions/runs/${run.id}/jobs`, query: { filter: 'all' }, field: 'jobs' };
    const listed = await readAll(api, { ...listing, item: checkRunShape, keyOf: byId });
    return listed.map((job) => ({
      ...job,
      app: { slug: ACTIONS_APP, name: '' },
      check_suite: { id: suiteOf(run) },
    }));
  });
  return (await Promise.all(jobs)).flat();
}

function suiteOf(run: WorkflowRun): number {
  return run.check_suite_id ?? -run.id;
}

function joined(checkRuns: CheckRun[], workflowRuns: WorkflowRun[] | null): Check[] {
  const oldestFirst = (workflowRuns ?? []).toSorted((left, right) => left.id - right.id);
  const nameOf = workflowNamer(oldestFirst);
  const bySuite = new Map(oldestFirst.map((run) => [suiteOf(run), run]));
  const jobsOf = new Map<WorkflowRun, Check[]>(oldestFirst.map((run) => [run, []]));

  const lineOf = (run: WorkflowRun): string => `${run.event} ${nameOf(run)}`;
  const newest = new Map(oldestFirst.map((run) => [lineOf(run), run]));

  const checks = checkRuns.flatMap((checkRun) => {
    const suite = checkRun.check_suite?.id ?? null;
    const run = suite === null ? undefined : bySuite.get(suite);
    if (run === undefined) {
      // Workflows may share a job's name. Where we may not see them, no suite hides another's failure.
      const isHidden = workflowRuns === null && checkRun.app?.slug === ACTIONS_APP;
      return checkOfRun(checkRun, { workflow: isHidden ? `suite ${suite}` : '', event: '' });
    }
    if (checkRun.conclusion === 'cancelled' && isMadeUpFor(run, newest.get(lineOf(run)) ?? run)) return [];
    const check = checkOfRun(checkRun, { workflow: nameOf(run), event: run.event });
    jobsOf.get(run)?.push(check);
    return check;
  });

  const unaccounted = [...newest.values()].filter((run) => saysMoreThanItsJobs(run, jobsOf.get(run) ?? []));
  return [
    ...checks.sort((left, right) => left.id - right.id),
    ...unaccounted.map((run) => wholeRun(run, nameOf(run))),
  ];
}

/** A matrix job that is cancelled before it expands keeps a name that no later run replaces. */
function isMadeUpFor(run: WorkflowRun, newest: WorkflowRun): boolean {
  const { state } = outcomeOf(newest);
  return state === 'passed' || (state === 'pending' && newest !== run);
}

/** A run that waits or has failed while no job shows it: one is not made yet, or a namesake hides it. */
function saysMoreThanItsJobs(run: WorkflowRun, jobs: Check[]): boolean {
  const { state } = outcomeOf(run);
  if (state !== 'pending' && state !== 'failed') return false;
  return !currentChecks(jobs).some((job) => job.state === state || job.state === 'pending');
}

function wholeRun(run: WorkflowRun, workflow: string): Check {
  const times = { started_at: run.created_at, completed_at: null };
  const asJob = {
    ...run,
    ...times,
    name: workflow + WHOLE_RUN,
    details_url: '',
    app: { slug: ACTIONS_APP, name: '' },
  };
  return checkOfRun(asJob, { workflow, event: run.event });
}

/** One name for each workflow, although its runs can be named apart and two workflows alike. */
function workflowNamer(runs: WorkflowRun[]): (run: WorkflowRun) => string {
  const names = new Map<number | string, string>();
  const keyOf = (run: WorkflowRun): number | string => run.workflow_id ?? run.name;
  for (const run of runs.toSorted((left, right) => (left.workflow_id ?? 0) - (right.workflow_id ?? 0))) {
    if (names.has(keyOf(run))) continue;
    const isTaken = [...names.values()].includes(run.name);
    names.set(keyOf(run), isTaken ? `${run.name} (${run.workflow_id})` : run.name);
  }
  return (run) => names.get(keyOf(run)) ?? run.name;
}

/** Whether the check's id may be that of an Actions job. */
export function isJob(check: Check): boolean {
  return check.source === 'run' && (check.app === ACTIONS_APP || check.app === '') && !isWholeRun(check);
}

export async function readCheckLog(api: Api, check: Check): Promise<string | null> {
  if (!isJob(check)) return null;
  // The log itself is on another host, whose 401 says nothing about our token.
  const log = await unless([401, 403, 404, 410, 501], api.read(api.urlOf(`actions/jobs/${check.id}/logs`)));
  const tail = log?.text.slice(-LOG_TAIL_LENGTH).replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm, '');
  return tail || null;
}
