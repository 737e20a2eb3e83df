import type { Reason } from '../../../model/reason.ts';
import type { Facts } from '../facts.ts';
import { whoMergesBase } from './mergeability.ts';

/** It comes last: each update costs a run of CI and a review, and the base may move again meanwhile. */
export function behindReasons(facts: Facts, earlier: readonly Reason[]): Reason[] {
  const { pull, mergeState, branchRules, behindBy } = facts.snapshot;
  if (earlier.length > 0) return [];
  const rule = `it must be up to date with ${pull.base}`;
  if (mergeState === 'behind' || (branchRules?.mustBeUpToDate && (behindBy ?? 0) > 0)) {
    const message = `${rule}, and is behind: merge ${pull.base} into it`;
    return [{ code: 'behind', message, owner: whoMergesBase(facts) }];
  }
  if (!branchRules?.mustBeUpToDate || behindBy !== null || mergeState === 'clear') return [];
  return [
    { code: 'behind', message: `${rule}, and the forge does not say whether it is`, owner: 'operator' },
  ];
}
