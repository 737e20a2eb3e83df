import { type Clock, OutsideCallError, type OutsideFailure } from '@agent-loop/core/internal';

/** Stands for a request that got no answer. */
export const NO_ANSWER = 0;
/** Answers by which a server says that it lacks an endpoint, or keeps it from this token. */
export const NOT_SERVED = [403, 404, 405, 410, 501];

const MAX_REASON_LENGTH = 300;
const RETRY_PAUSES_MS = [200, 800];

/** An answer that is no success. */
export class StatusError extends OutsideCallError {
  constructor(
    readonly status: number,
    /** The forge's own words. */
    readonly reason: string,
    /** The message is these two together. */
    readonly words: string,
    readonly remedy: string,
    failure: OutsideFailure,
  ) {
    super(`${words}: ${remedy}`, failure);
  }
}

export function reasonIn(message: string): string {
  return message.replace(/\s+/g, ' ').trim().slice(0, MAX_REASON_LENGTH);
}

export function mayClear(status: number): boolean {
  return status === NO_ANSWER || status === 408 || status === 429 || (status >= 500 && status !== 501);
}

export function hasStatus(error: unknown, ...statuses: number[]): error is StatusError {
  return error instanceof StatusError && statuses.includes(error.status);
}

/** True when the forge may or may not have acted on the request. */
export function isInDoubt(error: unknown): boolean {
  return error instanceof StatusError && error.failure === 'transient';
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

/** For a request that does no harm when it arrives twice. */
export async function withRetries<Value>(clock: Clock, attempt: () => Promise<Value>): Promise<Value> {
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!isInDoubt(error)) throw error;
      await clock.sleep(pauseMs);
    }
  }
  return attempt();
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
