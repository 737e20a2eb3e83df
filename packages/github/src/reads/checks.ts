import { type Check, OutsideCallError } from '@agent-loop/core/internal';
import { byId } from '@agent-loop/rest';
import type { Api } from '../http/api.ts';
import { IncompleteList, type Listing, listing, readAll } from '../http/paging.ts';
import {
  ACTIONS_APP,
  type CheckRun,
  checkRunShape,
  isGreen,
  statusShape,
  type WorkflowRun,
  workflowRunShape,
} from './check-shapes.ts';
import { readJobs } from './jobs.ts';
import { joined, suiteOf } from './join-runs.ts';

export interface ChecksReading {
  checks: Check[];
  /** True when the token may not read check runs, so that only Actions' jobs were seen. */
  isActionsOnly: boolean;
}

/**
 * Null when they cannot all be read, and another try would not help. An outage is thrown. `listedRuns` are the
 * commit's workflow runs as a list of the whole repository's showed them.
 */
export async function readChecks(
  api: Api,
  commit: string,
  listedRuns?: WorkflowRun[],
): Promise<ChecksReading | null> {
  try {
    const ref = { ...api.at, ref: commit };
    const checkRunList = listing(
      api.rest.checks.listForRef,
      { ...ref, filter: 'all' },
      checkRunShape,
      'check_runs',
    );
    const statusList = listing(api.rest.repos.getCombinedStatusForRef, ref, statusShape, 'statuses');
    const [checkRuns, statuses, ownRuns] = await Promise.all([
      api.ifServed('check-runs', () => readAll(api, checkRunList, byId), [403]),
      readAll(api, statusList, ({ id, name }) => `${id} ${name}`),
      listedRuns ? null : readWorkflowRuns(api, commit),
    ]);
    let workflowRuns = ownRuns;
    if (listedRuns)
      workflowRuns = agreeOnGreen(listedRuns, checkRuns) ? listedRuns : await readWorkflowRuns(api, commit);
    const runs = checkRuns ?? (await readJobsAsCheckRuns(api, workflowRuns ?? []));
    if (runs === null) return null;
    return { checks: [...joined(runs, workflowRuns), ...statuses], isActionsOnly: checkRuns === null };
  } catch (error) {
    if (error instanceof IncompleteList || (error instanceof OutsideCallError && error.failure === 'refused'))
      return null;
    throw error;
  }
}

/** An older run in the list may have been rerun since. Its check runs, which are always read afresh, would show that. */
function agreeOnGreen(workflowRuns: WorkflowRun[], checkRuns: CheckRun[] | null): boolean {
  const suites = new Set<number | null | undefined>(workflowRuns.map(suiteOf));
  const jobs = checkRuns?.filter(({ app }) => app?.slug === ACTIONS_APP);
  return (
    workflowRuns.every(isGreen) &&
    Boolean(jobs?.every((job) => isGreen(job) && suites.has(job.check_suite?.id)))
  );
}

/** Newest first. */
export function workflowRunListing(
  api: Api,
  filter: { head_sha?: string; status?: 'failure' } = {},
): Listing<WorkflowRun> {
  return listing(
    api.rest.actions.listWorkflowRunsForRepo,
    { ...api.at, ...filter },
    workflowRunShape,
    'workflow_runs',
  );
}

/** Empty on a server without Actions; null when the token may not read them. */
function readWorkflowRuns(api: Api, commit: string): Promise<WorkflowRun[] | null> {
  const list = workflowRunListing(api, { head_sha: commit });
  const read = async (): Promise<WorkflowRun[]> => {
    const runs = await api.ifServed('workflow runs', () => readAll(api, list, byId), [404, 501]);
    return (runs ?? []).filter((run) => run.head_sha === '' || run.head_sha.startsWith(commit));
  };
  return api.ifServed('workflow runs for this token', read, [403]);
}

/** Without a workflow run nothing shows that this repository's CI is Actions, so the answer is null. */
async function readJobsAsCheckRuns(api: Api, workflowRuns: WorkflowRun[]): Promise<CheckRun[] | null> {
  if (workflowRuns.length === 0) return null;
  const jobs = workflowRuns.map(async (run) =>
    (await readJobs(api, run.id, 'all')).map((job) => ({
      ...job,
      app: { slug: ACTIONS_APP, name: '' },
      check_suite: { id: suiteOf(run) },
    })),
  );
  return (await Promise.all(jobs)).flat();
}
