import { OutsideCallError } from '../model/errors.ts';
import type { Ports } from '../ports/ports.ts';

/** One bad answer is also a gap, and explains no failure. */
const TELLING_GAP_MS = 20_000;

/** Has a step run again. It follows from an outage, and is no sign of one. */
export class CutOffError extends OutsideCallError {
  constructor(what: string) {
    super(`${what} failed while this machine was asleep or offline`, 'transient');
  }
}

/** Whether the machine slept or was offline since that time, or is offline now. Then a failure proves nothing. */
export async function wasCutOff(
  { clock, forge }: Pick<Ports, 'clock' | 'forge'>,
  since: number,
): Promise<boolean> {
  const now = clock.now();
  const isTelling = clock
    .gaps()
    .some(({ from, to }) => Math.min(to, now) - Math.max(from, since) >= TELLING_GAP_MS);
  if (isTelling) return true;
  try {
    await forge?.repository();
    return false;
  } catch (error) {
    // A rate limit says when it ends, and is no sign of being offline.
    return error instanceof OutsideCallError && error.failure === 'transient' && error.retryAt === null;
  }
}
