// Check runs know their suite, and only workflow runs know a suite's workflow and event.
import { type Check, currentChecks } from '@agent-loop/core/internal';
import {
  ACTIONS_APP,
  type CheckRun,
  checkOfRun,
  outcomeOf,
  type WorkflowRun,
  whyNotCi,
} from './check-shapes.ts';

/** Ends the name of a check that stands for a whole workflow run, so that it never shares a job's name. */
const WHOLE_RUN = ' (workflow run)';
const NO_START: Record<string, Check['neverStarted']> = {
  ACTION_REQUIRED: 'approval',
  STARTUP_FAILURE: 'other',
};

export function isWholeRun(check: Check): boolean {
  return check.app === ACTIONS_APP && check.name === check.workflow + WHOLE_RUN;
}

/** Whether the check's id may be that of an Actions job. */
export function isJob(check: Check): boolean {
  return check.source === 'run' && (check.app === ACTIONS_APP || check.app === '') && !isWholeRun(check);
}

export function suiteOf(run: WorkflowRun): number {
  return run.check_suite_id ?? -run.id;
}

export function joined(checkRuns: CheckRun[], workflowRuns: WorkflowRun[] | null): Check[] {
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
  const wholeRuns = unaccounted.map((run) => {
    const check = wholeRun(run, nameOf(run));
    // A workflow whose file is invalid fails with no job.
    if (run.conclusion === 'failure' && jobsOf.get(run)?.length === 0) check.neverStarted = 'other';
    jobsOf.get(run)?.push(check);
    return check;
  });
  for (const [run, jobs] of jobsOf) {
    const notCi = whyNotCi(run);
    if (notCi) for (const job of jobs) job.notCi = notCi;
  }
  return [...checks.sort((left, right) => left.id - right.id), ...wholeRuns].map(withCauseOfNoStart);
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

function withCauseOfNoStart(check: Check): Check {
  const neverStarted = NO_START[check.detail];
  return neverStarted ? { ...check, neverStarted } : check;
}
