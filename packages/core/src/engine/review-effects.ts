// Writes that only make a review easier to read, so that a forge which cannot do them stops nothing.
import { OutsideCallError } from '../model/errors.ts';
import type { ForgeOutcome, NewReview } from '../ports/forge.ts';
import type { Ports } from '../ports/ports.ts';

export type ReviewEffect =
  | { type: 'post-review'; number: number; review: NewReview }
  | { type: 'resolve-fixed'; number: number; threads: number[] };

export async function performOnReview(
  effect: ReviewEffect,
  { forge, reporter }: Ports,
): Promise<ForgeOutcome> {
  const { number } = effect;
  if (effect.type === 'post-review') {
    const outcome = await forge?.postReview?.(number, effect.review);
    return outcome ?? { kind: 'declined', reason: 'this forge takes no review with comments' };
  }
  try {
    for (const thread of effect.threads) await forge?.resolveThread?.(number, thread);
    return { kind: 'done' };
  } catch (error) {
    if (!(error instanceof OutsideCallError)) throw error;
    const message = `the threads of the fixed findings stay open: ${error.message}`;
    reporter.report({ level: 'warning', event: 'threads-open', number, message });
    return { kind: 'declined', reason: error.message };
  }
}
