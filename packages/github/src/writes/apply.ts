import type { Check, ForgeEffect, ForgeOutcome } from '@agent-loop/core/internal';
import { type Api, encodePath, NOT_SERVED, withRetries } from '../http/api.ts';
import { type HttpError, hasStatus } from '../http/reply.ts';
import type { Method } from '../http/transport.ts';
import { isJob, isWholeRun } from '../reads/checks.ts';
import type { RepositoryReader } from '../reads/repository.ts';
import { post } from './posts.ts';
import { merge, openPull } from './pulls.ts';

const MAX_STATUS_DESCRIPTION = 140;
const MAX_LABEL_DESCRIPTION = 100;

/** A write that leaves the same state however often it arrives. */
interface Repeatable {
  method: Method;
  path: string;
  data?: object;
  /** Recognises the refusal which says that the state is already so. */
  isInPlace?(error: HttpError): boolean;
}

export async function applyEffect(
  api: Api,
  repository: RepositoryReader,
  effect: ForgeEffect,
): Promise<ForgeOutcome> {
  switch (effect.type) {
    case 'comment':
    case 'reply':
      return { kind: 'done', id: await post(api, effect, repository.viewer) };
    case 'open-pull':
      return { kind: 'done', id: await openPull(api, effect, repository) };
    case 'merge':
      return merge(api, effect);
    case 'rerun-check':
      return rerun(api, effect.check);
    default:
      await sendRepeatable(api, requestFor(effect));
      return { kind: 'done' };
  }
}

type RepeatableEffect = Exclude<
  ForgeEffect,
  { type: 'comment' | 'reply' | 'open-pull' | 'merge' | 'rerun-check' }
>;

const isAbsent = (error: HttpError): boolean => error.status === 404;

function requestFor(effect: RepeatableEffect): Repeatable {
  switch (effect.type) {
    case 'edit-comment':
      return { method: 'PATCH', path: `issues/comments/${effect.id}`, data: { body: effect.body } };
    case 'delete-comment':
      return { method: 'DELETE', path: `issues/comments/${effect.id}`, isInPlace: isAbsent };
    case 'add-label':
      return { method: 'POST', path: `issues/${effect.number}/labels`, data: { labels: [effect.label] } };
    case 'remove-label': {
      const path = `issues/${effect.number}/labels/${encodeURIComponent(effect.label)}`;
      return { method: 'DELETE', path, isInPlace: isAbsent };
    }
    case 'create-label': {
      const description = shortened(effect.description, MAX_LABEL_DESCRIPTION);
      const data = { name: effect.label, color: effect.color.replace('#', ''), description };
      return {
        method: 'POST',
        path: 'labels',
        data,
        isInPlace: ({ reason }) => /already.exists/i.test(reason),
      };
    }
    case 'set-status': {
      const description = shortened(effect.description, MAX_STATUS_DESCRIPTION);
      const data = { state: effect.state, context: effect.context, description, target_url: effect.url };
      return { method: 'POST', path: `statuses/${effect.commit}`, data };
    }
    case 'delete-branch': {
      // A protected branch answers 422 as well.
      const isInPlace = (error: HttpError): boolean =>
        isAbsent(error) || /does not exist/i.test(error.reason);
      return { method: 'DELETE', path: `git/refs/heads/${encodePath(effect.branch)}`, isInPlace };
    }
  }
}

async function sendRepeatable(api: Api, { method, path, data, isInPlace }: Repeatable): Promise<void> {
  try {
    await withRetries(api.clock, () => api.write(method, path, data));
  } catch (error) {
    if (!hasStatus(error, 404, 422) || !isInPlace?.(error)) throw error;
  }
}

async function rerun(api: Api, check: Check): Promise<ForgeOutcome> {
  if (!isJob(check) && !isWholeRun(check)) {
    return { kind: 'declined', reason: `${check.name} is not a GitHub Actions job` };
  }
  try {
    await api.write('POST', `actions/${isJob(check) ? 'jobs' : 'runs'}/${check.id}/rerun`);
    return { kind: 'done' };
  } catch (error) {
    if (hasStatus(error, ...NOT_SERVED, 409, 422)) return { kind: 'declined', reason: error.reason };
    throw error;
  }
}

function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
