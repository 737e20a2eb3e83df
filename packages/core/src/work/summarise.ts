import type { Reason } from '../model/reason.ts';

const REASONS_SHOWN = 3;

export function summarise(reasons: readonly Reason[]): string {
  const more = reasons.length > REASONS_SHOWN ? [`${reasons.length - REASONS_SHOWN} more`] : [];
  return [...reasons.slice(0, REASONS_SHOWN).map((reason) => reason.message), ...more].join('; ');
}
