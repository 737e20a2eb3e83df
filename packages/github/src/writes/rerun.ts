import type { Check, ForgeOutcome } from '@agent-loop/core/internal';
import { hasStatus, NOT_SERVED, unless } from '@agent-loop/rest';
import type { Api } from '../http/api.ts';
import { isGreen } from '../reads/check-shapes.ts';
import { readJob, readJobs } from '../reads/jobs.ts';
import { isJob, isWholeRun } from '../reads/join-runs.ts';

const STILL_GOING = /already running|in progress|not (yet )?completed/i;

export async function rerun(api: Api, check: Check): Promise<ForgeOutcome> {
  if (!isJob(check) && !isWholeRun(check)) {
    return { kind: 'declined', reason: `${check.name} is not a GitHub Actions job` };
  }
  try {
    if (isJob(check)) return await rerunJob(api, check);
    await api.rest.actions.reRunWorkflow({ ...api.at, run_id: check.id });
    return { kind: 'done' };
  } catch (error) {
    if (!hasStatus(error, ...NOT_SERVED, 409, 422)) throw error;
    return {
      kind: 'declined',
      reason: error.reason,
      ...(STILL_GOING.test(error.reason) && { isTooEarly: true }),
    };
  }
}

/** A run takes one rerun at a time, so the jobs that failed or were cancelled beside this one go with it. */
async function rerunJob(api: Api, check: Check): Promise<ForgeOutcome> {
  api.stopSharing();
  const run = (await readJob(api, check))?.run_id ?? null;
  const jobs = (run === null ? null : await unless(NOT_SERVED, readJobs(api, run, 'latest'))) ?? [];
  const others = jobs.filter(({ id }) => id !== check.id);
  const wasRerun = others.length === jobs.length && others.some(({ name }) => name === check.name);
  if (wasRerun) return { kind: 'declined', reason: 'it has been rerun already' };
  if (others.some(({ status }) => status !== 'completed')) {
    return { kind: 'declined', reason: 'other jobs of its run are still going', isTooEarly: true };
  }
  if (run !== null && !others.every(isGreen))
    await api.rest.actions.reRunWorkflowFailedJobs({ ...api.at, run_id: run });
  else await api.rest.actions.reRunJobForWorkflowRun({ ...api.at, job_id: check.id });
  return { kind: 'done' };
}
