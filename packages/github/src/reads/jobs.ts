// What lies behind a failed check: its steps, annotations and log.

import { type Check, type CheckFailure, currentChecks } from '@agent-loop/core/internal';
import { byId, NOT_SERVED, optionalNumber, text, unless } from '@agent-loop/rest';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { listing, readAll, readPage } from '../http/paging.ts';
import { parsed } from '../http/reply.ts';
import { RAW } from '../http/transport.ts';
import { type Job, jobShape } from './check-shapes.ts';
import { isJob, isWholeRun } from './join-runs.ts';

const LOG_LENGTH = 20_000;
const MAX_ANNOTATIONS = 20;
/** Of a large matrix that failed, this many jobs are looked into. */
const MAX_JOBS_EXAMINED = 30;
/** GitHub's path for an annotation that is about no file. */
const NO_FILE = '.github';

const annotationShape = z.object({
  path: text,
  start_line: optionalNumber,
  annotation_level: text,
  message: text,
});

export function readJobs(api: Api, run: number, filter: 'all' | 'latest'): Promise<Job[]> {
  return readAll(
    api,
    listing(api.rest.actions.listJobsForWorkflowRun, { ...api.at, run_id: run, filter }, jobShape, 'jobs'),
    byId,
  );
}

export async function readJob(api: Api, check: Check): Promise<Job | null> {
  if (!isJob(check)) return null;
  return unless(
    NOT_SERVED,
    parsed(api.rest.actions.getJobForWorkflowRun({ ...api.at, job_id: check.id }), jobShape),
  );
}

export async function readCheckLog(api: Api, check: Check): Promise<string | null> {
  if (!isJob(check)) return null;
  const request = api.rest.actions.downloadJobLogsForWorkflowRun({ ...api.at, job_id: check.id, ...RAW });
  // The log itself is on another host, whose 401 says nothing about our token.
  const log = await unless([401, ...NOT_SERVED], request);
  return upToFailure(String(log?.data ?? '')) || null;
}

/** The end of a log is the runner's clean-up, which says nothing of the failure. */
function upToFailure(log: string): string {
  const end = endOfFailure(log);
  return log.slice(Math.max(0, end - LOG_LENGTH), end).replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm, '');
}

function endOfFailure(log: string): number {
  const lastError = log.lastIndexOf('##[error]');
  if (lastError < 0) {
    const cleanUp = log.indexOf('Post job cleanup.');
    return cleanUp < 0 ? log.length : log.lastIndexOf('\n', cleanUp) + 1;
  }
  // An error's message can go on over lines that have no time.
  const rest = log.slice(lastError);
  const [entry = rest] = /^.*?\n(?=\d{4}-\d\d-\d\dT)/s.exec(rest) ?? /^.*?\n/s.exec(rest) ?? [];
  return lastError + entry.length;
}

async function readAnnotations(api: Api, check: Check): Promise<CheckFailure['annotations']> {
  if (check.source !== 'run' || isWholeRun(check)) return [];
  const list = listing(
    api.rest.checks.listAnnotations,
    { ...api.at, check_run_id: check.id },
    annotationShape,
  );
  const all = (await unless(NOT_SERVED, readPage(list)))?.items ?? [];
  const failures = all.filter(({ annotation_level }) => annotation_level === 'failure');
  return (failures.length > 0 ? failures : all)
    .slice(0, MAX_ANNOTATIONS)
    .map(({ path, start_line, message }) =>
      path === NO_FILE ? { path: '', line: null, message } : { path, line: start_line, message },
    );
}

export async function readCheckFailure(api: Api, check: Check): Promise<CheckFailure> {
  const [job, annotations, log] = await Promise.all([
    readJob(api, check),
    readAnnotations(api, check),
    readCheckLog(api, check),
  ]);
  const step = job?.steps?.find(({ conclusion }) =>
    ['failure', 'timed_out', 'cancelled'].includes(conclusion),
  );
  return { step: step?.name ?? null, annotations, log };
}

/** Marks the failed jobs of which no step ran, as when the bill is unpaid or no runner came. */
export function createStartExaminer(api: Api): (checks: Check[]) => Promise<Check[]> {
  /** GitHub's words on why a job did not start; null when it did. A finished job never changes. */
  const causes = new LRUCache<number, { words: string | null }>({ max: 5000 });

  async function examine(check: Check): Promise<void> {
    if (causes.has(check.id)) return;
    const hasRun =
      (await readJob(api, check))?.steps?.length !== 0 || (await readCheckLog(api, check)) !== null;
    const words = hasRun
      ? null
      : (await readAnnotations(api, check)).map(({ message }) => message).join('\n');
    causes.set(check.id, { words });
  }

  return async (checks) => {
    const failed = currentChecks(checks).filter((check) => check.state === 'failed' && isJob(check));
    // What fail-fast cancelled never started either, but only because another job failed.
    const isBystander = ({ detail, workflow }: Check): boolean =>
      detail === 'CANCELLED' &&
      failed.some((other) => other.workflow === workflow && other.detail !== 'CANCELLED');
    const suspects = failed.filter((check) => !isBystander(check)).slice(0, MAX_JOBS_EXAMINED);
    await Promise.all(suspects.map(examine));
    return checks.map((check) => {
      const words = suspects.includes(check) ? (causes.get(check.id)?.words ?? null) : null;
      return words === null ? check : { ...check, neverStarted: 'other', summary: words || check.summary };
    });
  };
}
