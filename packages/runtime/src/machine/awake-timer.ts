const STEP_MS = 1000;

/**
 * Calls back after `ms` of time awake, and returns the function that cancels it. It counts short steps
 * and reads no clock, so a night asleep costs one step at most.
 */
export function afterTimeAwake(ms: number, callback: () => void): () => void {
  let timer: NodeJS.Timeout;
  function wait(remaining: number): void {
    if (remaining > STEP_MS) timer = setTimeout(() => wait(remaining - STEP_MS), STEP_MS);
    else timer = setTimeout(callback, Math.max(remaining, 0));
  }
  wait(ms);
  return () => clearTimeout(timer);
}
