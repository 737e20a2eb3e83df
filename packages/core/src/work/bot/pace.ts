/** A bot that has not answered for this long is asked again, and after as long again it is given up on. */
export const SILENCE_MS = 30 * 60_000;
/** How long a refusal for lack of credit keeps us from asking on the repository's other pull requests. */
export const NO_CREDIT_MS = 24 * 60 * 60_000;
/** The most that readiness waits for inline findings to follow their summary. */
export const SETTLE_MS = 15_000;

const LOOKS_OF_PATIENCE = 10;
const LEAST_PATIENCE_MS = 3000;
const MOST_PATIENCE_MS = 60_000;

/** How long the bot gets to show by itself that it has started, or that it has more to post. */
export function patienceFor(intervalMs: number): number {
  return Math.min(Math.max(intervalMs * LOOKS_OF_PATIENCE, LEAST_PATIENCE_MS), MOST_PATIENCE_MS);
}
