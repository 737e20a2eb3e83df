import { OutsideCallError, type OutsideFailure } from '@agent-loop/core/internal';

export interface Reply {
  status: number;
  headers: Record<string, string | undefined>;
  /** The body, or GitHub's message when the status is an error. */
  text: string;
}

/** Stands for a request that got no answer. */
export const NO_ANSWER = 0;

const MAX_MESSAGE_LENGTH = 300;

export class HttpError extends OutsideCallError {
  readonly status: number;
  /** GitHub's own words. */
  readonly reason: string;

  /** `request` is a method and a path. */
  constructor(request: string, reply: Reply) {
    const reason = reply.text.replace(/\s+/g, ' ').trim().slice(0, MAX_MESSAGE_LENGTH);
    super(describe(request, reply, reason), failureOf(reply.status));
    this.status = reply.status;
    this.reason = reason;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is HttpError {
  return error instanceof HttpError && statuses.includes(error.status);
}

/** True when GitHub may or may not have acted on the request. */
export function isInDoubt(error: unknown): boolean {
  return error instanceof HttpError && error.failure === 'transient';
}

/** Null in place of an error with one of these statuses. */
export async function unless<Value>(statuses: number[], request: Promise<Value>): Promise<Value | null> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, ...statuses)) return null;
    throw error;
  }
}

/** GitHub answers 410 for a deleted issue. */
export function orAbsent<Value>(request: Promise<Value>): Promise<Value | null> {
  return unless([404, 410], request);
}

function failureOf(status: number): OutsideFailure {
  if (status === 401) return 'credentials';
  const mayClear =
    status === NO_ANSWER || status === 408 || status === 429 || (status >= 500 && status !== 501);
  return mayClear ? 'transient' : 'refused';
}

function describe(request: string, { status, headers }: Reply, reason: string): string {
  if (status === NO_ANSWER) {
    return `GitHub did not answer ${request} (${reason}): check the network and GITHUB_API_URL`;
  }
  if (status === 401) {
    return `GitHub does not accept the token (401 ${reason}): set GH_TOKEN to a valid one, or run \`gh auth login\``;
  }
  const answer = `GitHub answered ${status} to ${request} (${reason})`;
  if (status === 403 && headers['x-github-sso']) return `${answer}: authorise the token for single sign-on`;
  if (status === 403) {
    const rights = headers['x-accepted-github-permissions'] ?? 'write access to the repository';
    return `${answer}: use a token that has ${rights}`;
  }
  if (status === 404) return `${answer}: check the repository's name, and that the token may see it`;
  return failureOf(status) === 'transient' ? `${answer}: try again later` : answer;
}
