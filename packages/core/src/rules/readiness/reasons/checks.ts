import type { Reason } from '../../../model/reason.ts';
import type { Facts } from '../facts.ts';

export function ciReasons({ ci, config }: Facts): Reason[] {
  return ci.reasons.map((reason) =>
    config.reviewWaitsForCi && reason.owner === 'wait' ? { ...reason, holds: 'review' } : reason,
  );
}
