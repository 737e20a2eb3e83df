import { createHash } from 'node:crypto';
import { timestamp, timestampOrNull } from '../clock.ts';
import type { Json } from '../http/exchange.ts';
import { conclusionOf, latestRuns } from '../state/checks.ts';
import type { Annotation, CheckRunRecord, StatusRecord, SuiteRecord } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';
import { appShape, filled, identity, links, repoShape, userShape } from './accounts.ts';

export function checkRunShape(repo: RepoState, run: CheckRunRecord): Json {
  const url = `${repo.apiUrl}/check-runs/${run.id}`;
  return {
    ...identity(run.id),
    name: run.name,
    head_sha: run.suite.commit,
    status: run.status,
    conclusion: run.conclusion,
    started_at: timestamp(run.startedAt),
    completed_at: timestampOrNull(run.completedAt),
    external_id: '',
    url,
    ...filled(
      'html_url details_url',
      `${repo.webUrl}/actions/runs/${workflowRunId(run.suite)}/job/${run.id}`,
    ),
    output: {
      title: run.title,
      summary: run.summary,
      text: null,
      annotations_count: run.annotations.length,
      ...links(url, 'annotations'),
    },
    check_suite: { id: run.suite.id },
    app: appShape(repo.host, run.suite.app),
    pull_requests: [],
  };
}

/** Not the suite's id, as on GitHub. */
export function workflowRunId(suite: SuiteRecord): number {
  return suite.id + 9_000_000_000;
}

export function workflowRunShape(repo: RepoState, suite: SuiteRecord): Json {
  const id = workflowRunId(suite);
  const url = `${repo.apiUrl}/actions/runs/${id}`;
  const runs = latestRuns(suite);
  const conclusion = conclusionOf(suite);
  // What GitHub runs by itself, such as Copilot's review, has no workflow file.
  const file = suite.workflow.toLowerCase();
  const path = suite.event === 'dynamic' ? `dynamic/${file}` : `.github/workflows/${file}.yml`;
  const movedAt = Math.max(suite.createdAt, ...runs.map((run) => run.completedAt ?? run.startedAt));
  return {
    ...identity(id),
    ...filled('name display_title', suite.workflow),
    path,
    workflow_id: workflowId(suite.workflow),
    check_suite_id: suite.id,
    event: suite.event,
    head_sha: suite.commit,
    status: conclusion === null ? 'in_progress' : 'completed',
    conclusion,
    run_number: 1,
    run_attempt: suite.runs.length - runs.length + 1,
    ...filled('head_branch head_commit', null),
    created_at: timestamp(suite.createdAt),
    updated_at: timestamp(movedAt),
    ...filled('repository head_repository', repoShape(repo)),
    url,
    html_url: `${repo.webUrl}/actions/runs/${id}`,
    ...links(url, 'jobs logs check_suite cancel rerun artifacts workflow'),
    pull_requests: [],
  };
}

export function jobShape(repo: RepoState, run: CheckRunRecord): Json {
  const runId = workflowRunId(run.suite);
  return {
    ...identity(run.id),
    name: run.name,
    workflow_name: run.suite.workflow,
    run_id: runId,
    head_sha: run.suite.commit,
    status: run.status,
    conclusion: run.conclusion,
    ...filled('created_at started_at', timestamp(run.startedAt)),
    completed_at: timestampOrNull(run.completedAt),
    url: `${repo.apiUrl}/actions/jobs/${run.id}`,
    run_url: `${repo.apiUrl}/actions/runs/${runId}`,
    check_run_url: `${repo.apiUrl}/check-runs/${run.id}`,
    html_url: `${repo.webUrl}/actions/runs/${runId}/job/${run.id}`,
    labels: [],
    steps: stepShapes(run),
    ...filled('head_branch runner_id runner_name runner_group_id runner_group_name', null),
  };
}

function stepShapes({ step, status, conclusion }: CheckRunRecord): Json[] {
  if (step === null || status !== 'completed') return [];
  return ['Set up job', step, 'Complete job'].map((name, index) => ({
    name,
    number: index + 1,
    status,
    conclusion: name === step ? conclusion : 'success',
  }));
}

/** One that is about no file has the path `.github`. */
export function annotationShape(
  repo: RepoState,
  { message, path = '.github', line = 1, level = 'failure' }: Annotation,
): Json {
  return {
    path,
    message,
    annotation_level: level,
    blob_href: `${repo.webUrl}/blob/HEAD/${path}`,
    ...filled('start_line end_line', line),
    ...filled('start_column end_column title raw_details', null),
  };
}

export function statusShape(repo: RepoState, status: StatusRecord): Json {
  return {
    ...identity(status.id),
    context: status.context,
    state: status.state,
    description: status.description,
    target_url: status.url,
    avatar_url: null,
    url: `${repo.apiUrl}/statuses/${status.id}`,
    creator: userShape(repo.host, status.author),
    ...filled('created_at updated_at', timestamp(status.createdAt)),
  };
}

export function workflowId(name: string): number {
  return createHash('sha1').update(name).digest().readUIntBE(0, 3);
}
