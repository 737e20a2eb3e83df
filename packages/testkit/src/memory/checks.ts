import type { Check, ForgeEffect } from '@agent-loop/core/internal';
import type { RepoState } from './state.ts';

export interface NewCheck {
  /** The defaults are `test`, `github-actions`, `CI` and `pull_request`. */
  name?: string;
  app?: string;
  workflow?: string;
  event?: string;
  /** `success`, `failure`, `neutral` and so on. Without one the check is still running. */
  conclusion?: string;
  summary?: string;
  log?: string;
}

export type NewStatus = Pick<Extract<ForgeEffect, { type: 'set-status' }>, 'context' | 'state' | 'url'> & {
  description?: string;
};

const ACTIONS = 'github-actions';

const STATES: Record<string, Check['state']> = {
  in_progress: 'pending',
  pending: 'pending',
  success: 'passed',
  neutral: 'skipped',
  skipped: 'skipped',
};

function outcome(repo: RepoState, word: string): Pick<Check, 'state' | 'detail' | 'completedAt'> {
  const state = STATES[word] ?? 'failed';
  return { state, detail: word.toUpperCase(), completedAt: state === 'pending' ? null : repo.stamp() };
}

/** Updates the check if it is still running. A finished one stays listed, and a new run supersedes it. */
export function setCheck(repo: RepoState, commit: string, wish: NewCheck): number {
  const { name = 'test', app = ACTIONS, conclusion = 'in_progress', summary = '' } = wish;
  const workflow = app === ACTIONS ? (wish.workflow ?? 'CI') : '';
  const event = app === ACTIONS ? (wish.event ?? 'pull_request') : '';
  const checks = repo.checks.get(commit) ?? [];
  const running = checks.find(
    (other) =>
      other.state === 'pending' &&
      other.name === name &&
      other.app === app &&
      other.workflow === workflow &&
      other.event === event,
  );
  const id = running?.id ?? repo.nextId();
  const check: Check = {
    source: 'run',
    id,
    app,
    workflow,
    event,
    name,
    summary,
    url: `memory:runs/${id}`,
    startedAt: running?.startedAt ?? repo.stamp(),
    ...outcome(repo, conclusion),
    ...(event === 'dynamic' && { notCi: 'forge' }),
    ...(workflow === 'agent-loop' && { notCi: 'own' }),
    ...(conclusion === 'action_required' && { neverStarted: 'approval' }),
  };
  repo.checks.set(commit, running ? checks.with(checks.indexOf(running), check) : [...checks, check]);
  if (wish.log !== undefined) repo.logs.set(id, wish.log);
  return id;
}

/** Only the newest status of a context is listed. */
export function setStatus(repo: RepoState, commit: string, status: NewStatus): number {
  const context = status.context.toLowerCase();
  const others = (repo.checks.get(commit) ?? []).filter(
    ({ source, name }) => source !== 'status' || name.toLowerCase() !== context,
  );
  const check: Check = {
    source: 'status',
    id: repo.nextId(),
    app: '',
    workflow: '',
    event: '',
    name: status.context,
    summary: status.description ?? '',
    url: status.url ?? '',
    startedAt: repo.stamp(),
    ...outcome(repo, status.state),
  };
  repo.checks.set(commit, [...others, check]);
  return check.id;
}

/** Null when the job was queued again; else why it was not. */
export function rerun(repo: RepoState, { id, app, name, workflow, event }: Check): string | null {
  const [commit, checks] = [...repo.checks].find(([, all]) => all.some((check) => check.id === id)) ?? [];
  if (app !== ACTIONS || commit === undefined) return `${name} is not a GitHub Actions job`;
  const isRunning = checks?.some(
    (check) => check.state === 'pending' && check.workflow === workflow && check.event === event,
  );
  if (isRunning) return 'its workflow is already running';
  setCheck(repo, commit, { name, workflow, event });
  return null;
}
