import { type OutsideCallError, RefusalError } from '@agent-loop/core/internal';
import { mayClear, NO_ANSWER, reasonIn, StatusError } from '@agent-loop/rest';
import { SCOPES } from '../address.ts';
import type { Method, Reply } from './exchange.ts';

const ARCHIVED = 423;
const REMEDIES: Record<number, string> = {
  [NO_ANSWER]: 'check the network and GITEA_URL',
  401: 'set GITEA_TOKEN to a valid one',
  403: "give the token's account write access, or lift the lock or rule that forbids it",
  404: "check the repository's name, that the token may see it, and that issues and pull requests are switched on",
  407: 'write HTTPS_PROXY as http://USER:PASSWORD@HOST:PORT',
  [ARCHIVED]: 'unarchive the repository',
};

export class ScopeError extends RefusalError {
  constructor(
    lacking: readonly string[],
    /** The token's scopes, where the server names them. */
    readonly granted: string[] | null = null,
  ) {
    const remedy = `set GITEA_TOKEN to a new one with ${SCOPES.join(', ')}`;
    super(`the Gitea token lacks the scope ${lacking.join(' and ')}`, remedy, 'run');
  }
}

export function failureOf(method: Method, { status, text, url }: Reply): OutsideCallError {
  const required = /required scope.*?\[([\w:, ]+)\]/.exec(text)?.[1];
  if (status === 403 && required !== undefined) {
    return new ScopeError([required], /token scope=([\w:,-]+)/.exec(text)?.[1]?.split(',') ?? null);
  }
  const { host, pathname } = new URL(url);
  const reason = reasonIn(text);
  const special: Record<number, string> = {
    [NO_ANSWER]: `Gitea did not answer at ${host}`,
    401: 'Gitea does not accept the token',
  };
  const words = `${special[status] ?? `Gitea answered ${status} to ${method} ${pathname}`} (${reason})`;
  const remedy = REMEDIES[status] ?? (mayClear(status) ? 'try again later' : 'remove the cause on Gitea');
  const stopsAll = [401, 407, ARCHIVED].includes(status);
  const failure = stopsAll ? 'credentials' : mayClear(status) ? 'transient' : 'refused';
  return new StatusError(status, reason, words, remedy, failure);
}

/** A refused write goes to the operator. Any other failure stays as it is. */
export function asRefusal(error: unknown): unknown {
  const isRefused = error instanceof StatusError && error.failure === 'refused';
  return isRefused ? new RefusalError(error.words, error.remedy) : error;
}
