/** Exit codes of every command but `guard`. Programs depend on them. */
export const EXIT = { done: 0, usage: 1, outsideCall: 2, lockHeld: 3, workLeft: 10 } as const;

/** A failure that the user can act on. Its message is one line with the cause and the fix. */
export class AgentLoopError extends Error {
  constructor(
    message: string,
    readonly exitCode: number,
  ) {
    super(message);
  }
}

export class UsageError extends AgentLoopError {
  constructor(message: string) {
    super(message, EXIT.usage);
  }
}

/**
 * `transient`: worth another try (offline, a 5xx, a rate limit). `credentials`: nothing works until the
 * user acts, as by signing in. `refused`: this one request will never work.
 */
export type OutsideFailure = 'transient' | 'credentials' | 'refused';

export class OutsideCallError extends AgentLoopError {
  constructor(
    message: string,
    readonly failure: OutsideFailure,
    /** Epoch milliseconds before which a retry is pointless, when the other side said so. */
    readonly retryAt: number | null = null,
  ) {
    super(message, EXIT.outsideCall);
  }
}

/**
 * A "no" that neither another try nor an agent can change. With the scope `item` it goes to the operator and
 * the queue goes on. With `run` nothing can work until it is mended, so the run stops.
 */
export class RefusalError extends OutsideCallError {
  constructor(
    /** What was refused, and why in the other side's own words. They are outside text. */
    readonly words: string,
    readonly remedy: string,
    readonly scope: 'item' | 'run' = 'item',
  ) {
    super(`${words}: ${remedy}`, scope === 'run' ? 'credentials' : 'refused');
  }
}

export class LockHeldError extends AgentLoopError {
  constructor(
    message: string,
    readonly pid: number,
  ) {
    super(message, EXIT.lockHeld);
  }
}
