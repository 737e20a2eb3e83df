import type { Check, CheckFailure } from '@agent-loop/core/internal';
import { NOT_SERVED, text, time, unless } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, encodePath } from '../http/api.ts';
import { type Listing, readAll, readPage } from '../http/paging.ts';
import { listOf } from './shapes.ts';

const ACTIONS_APP = 'gitea-actions';
const ACTIONS_CONTEXT = /^(.+?) \/ (.+) \((\w+)\)$/;
const JOB_PATH = /(\/actions\/runs\/\d+)\/jobs\/\d+$/;
const LINE_STAMP = /^\d{4}-\d\d-\d\dT\S+ /gm;
const LOG_TAIL_LENGTH = 20_000;

/** Gitea's own verdict lets a warning pass. A state that is not listed fails. */
const STATES: Record<string, Check['state']> = {
  success: 'passed',
  pending: 'pending',
  skipped: 'skipped',
  warning: 'skipped',
};

const statusShape = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string().toLowerCase(),
  description: text,
  target_url: text,
  created_at: time,
});

type Status = z.infer<typeof statusShape>;

/**
 * Gitea numbers each commit's statuses from 1, and a marker names a failure by its id alone. So an id is made
 * of the second, that number and a little of the commit, lest one head's answer covers the next head's failure.
 */
function idOf({ id, created_at }: Status, commit: string): number {
  return created_at * 1000 + (id % 1000) * 1000 + (Number.parseInt(commit.slice(0, 2), 16) || 0);
}

function checkOf(status: Status, commit: string, site: string): Check {
  const job = JOB_PATH.test(status.target_url) ? ACTIONS_CONTEXT.exec(status.context) : null;
  const [, workflow = '', name = status.context, event = ''] = job ?? [];
  const state = STATES[status.status] ?? 'failed';
  return {
    source: 'status',
    id: idOf(status, commit),
    app: job ? ACTIONS_APP : '',
    workflow,
    event,
    name,
    // Actions reports a job that was skipped as a success.
    state: job && status.description === 'Has been skipped' ? 'skipped' : state,
    detail: status.status.toUpperCase(),
    summary: status.description,
    url: status.target_url.startsWith('/') ? site + status.target_url : status.target_url,
    startedAt: status.created_at,
    completedAt: state === 'pending' ? null : status.created_at,
    ...(workflow === 'agent-loop' && { notCi: 'own' }),
  };
}

/** The name by which Gitea, and so a branch rule, knows the check. */
export function contextOf({ app, workflow, name, event }: Check): string {
  return app === ACTIONS_APP ? `${workflow} / ${name} (${event})` : name;
}

/** The newest status of each context. Null when the token may not read them. */
export async function readChecks(api: Api, commit: string): Promise<Check[] | null> {
  const path = `commits/${encodePath(commit)}/status`;
  const listing = { path, field: 'statuses', item: statusShape, keyOf: ({ context }: Status) => context };
  const statuses = await unless(NOT_SERVED, readAll(api, listing));
  const { origin } = new URL(api.apiUrl);
  return (
    statuses?.map((status) => checkOf(status, commit, origin)).sort((left, right) => left.id - right.id) ??
    null
  );
}

const runShape = z.object({ id: z.number(), html_url: text });
const jobShape = runShape.extend({ steps: listOf(z.object({ name: text, conclusion: text })) });

/** Only a job of Actions has a log, on a server that lists runs. A status names the job's page, and not its id. */
export async function readCheckFailure(api: Api, check: Check): Promise<CheckFailure> {
  const [jobPage, runPage] = (check.app === ACTIONS_APP && JOB_PATH.exec(check.url)) || [];

  /** Among the newest that the list has. */
  async function find<Item extends { html_url: string }>(
    page: string | undefined,
    listing: Listing<Item>,
  ): Promise<Item | undefined> {
    if (page === undefined) return undefined;
    return (await unless(NOT_SERVED, readPage(api, listing)))?.items.find(({ html_url }) =>
      html_url.endsWith(page),
    );
  }

  const run = await find(runPage, { path: 'actions/runs', field: 'workflow_runs', item: runShape });
  const job =
    run && (await find(jobPage, { path: `actions/runs/${run.id}/jobs`, field: 'jobs', item: jobShape }));
  const log = job && (await unless([...NOT_SERVED, 413], api.read(`actions/jobs/${job.id}/logs`)));
  return {
    step: job?.steps.find(({ conclusion }) => conclusion === 'failure')?.name ?? null,
    annotations: [],
    log: log ? upToFailure(log.text.replace(LINE_STAMP, '')).slice(-LOG_TAIL_LENGTH) : null,
  };
}

/** What follows the runner's line about the failed step is its clean-up. */
function upToFailure(log: string): string {
  const failure = /❌ +Failure - .*/.exec(log);
  return failure ? log.slice(0, failure.index + failure[0].length) : log;
}
