import type { Check } from '@agent-loop/core/internal';
import { optionalNumber, optionalTime, text } from '@agent-loop/rest';
import * as z from 'zod';

export const ACTIONS_APP = 'github-actions';

const progress = z.object({ id: z.number(), name: text, status: text, conclusion: text, html_url: text });

/** An Actions job has these fields too, and its check run's id. */
export const checkRunShape = progress.extend({
  details_url: text,
  started_at: optionalTime,
  completed_at: optionalTime,
  app: z.object({ slug: text, name: text }).nullish(),
  check_suite: z.object({ id: optionalNumber }).nullish(),
  output: z.object({ title: text, summary: text }).nullish(),
});

export const workflowRunShape = progress.extend({
  workflow_id: optionalNumber,
  check_suite_id: optionalNumber,
  head_sha: text,
  path: text,
  event: text,
  created_at: optionalTime,
});

export const jobShape = checkRunShape.extend({
  run_id: optionalNumber,
  steps: z.array(z.object({ name: text, conclusion: text })).nullish(),
});

export type Job = z.infer<typeof jobShape>;
export type CheckRun = z.infer<typeof checkRunShape>;
export type WorkflowRun = z.infer<typeof workflowRunShape>;

/** A conclusion that is not known to be harmless fails. */
export function outcomeOf({ status, conclusion }: z.infer<typeof progress>): Pick<Check, 'state' | 'detail'> {
  if (status !== 'completed' || conclusion === '') return { state: 'pending', detail: status.toUpperCase() };
  const detail = conclusion.toUpperCase();
  if (detail === 'SUCCESS') return { state: 'passed', detail };
  return { state: detail === 'NEUTRAL' || detail === 'SKIPPED' ? 'skipped' : 'failed', detail };
}

/** Copilot, Dependabot and Pages run as `dynamic` workflows. `setup` writes ours. */
export function whyNotCi({
  name,
  path,
  event,
}: {
  name: string;
  path: string;
  event?: string;
}): Check['notCi'] {
  if (event === 'dynamic' || path.startsWith('dynamic/')) return 'forge';
  return name === 'agent-loop' || /\/agent-loop\.ya?ml(@|$)/.test(path) ? 'own' : undefined;
}

export function isGreen(run: z.infer<typeof progress>): boolean {
  return ['passed', 'skipped'].includes(outcomeOf(run).state);
}

export function checkOfRun(run: CheckRun, origin: Pick<Check, 'workflow' | 'event'>): Check {
  return {
    source: 'run',
    id: run.id,
    app: run.app?.slug || run.app?.name || '',
    ...origin,
    name: run.name,
    ...outcomeOf(run),
    summary: [run.output?.title, run.output?.summary].filter(Boolean).join('\n'),
    url: run.html_url || run.details_url,
    startedAt: run.started_at,
    completedAt: run.completed_at,
  };
}

const STATUS_STATES: Record<string, Check['state']> = { success: 'passed', pending: 'pending' };

export const statusShape = z
  .object({
    id: z.number().default(0),
    context: z.string(),
    state: z.string().toLowerCase(),
    description: text,
    target_url: text,
    created_at: optionalTime,
  })
  .transform(
    (raw): Check => ({
      source: 'status',
      id: raw.id,
      app: '',
      workflow: '',
      event: '',
      name: raw.context,
      state: STATUS_STATES[raw.state] ?? 'failed',
      detail: raw.state.toUpperCase(),
      summary: raw.description,
      url: raw.target_url,
      startedAt: raw.created_at,
      completedAt: raw.state === 'pending' ? null : raw.created_at,
    }),
  );
