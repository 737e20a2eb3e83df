import { type Owner, type Reason, shortSha, waitFor } from '../../../model/reason.ts';
import type { Facts } from '../facts.ts';

export const FORGE_LAG_LIMIT_MS = 15 * 60_000;

/** What a marker names to say that the executor has been asked to merge the base into this head. */
export function keyOfConflict(head: string): string {
  return `conflict:${head}`;
}

/** The executor gets one try for each head. */
export function whoMergesBase({ snapshot, conversation }: Facts): Owner {
  return conversation.answered.has(keyOfConflict(snapshot.pull.head)) ? 'operator' : 'executor';
}

export function mergeabilityReasons(facts: Facts): Reason[] {
  const { snapshot, moment, options } = facts;
  const { pull, branchHead, mergeable, branchRules, mergeState } = snapshot;
  const since = options.laggingSince ?? moment.now;
  if (pull.state !== 'open') return [];
  if (branchHead !== null && branchHead !== pull.head) {
    const message = `the branch is at ${shortSha(branchHead)} while the forge still shows ${shortSha(pull.head)}`;
    return [waitFor({ code: 'head-moving', message, holds: 'all' }, since, FORGE_LAG_LIMIT_MS, moment)];
  }
  if (mergeable === false)
    return [{ code: 'conflict', message: `it conflicts with ${pull.base}`, owner: whoMergesBase(facts) }];
  // Where rules are hidden from us, only the forge's own verdict shows that they are met.
  const hasHiddenRules = branchRules === null || branchRules?.isPartial === true;
  if (mergeable && (mergeState !== undefined || !hasHiddenRules || pull.isDraft)) return [];
  const message = 'the forge is still working out whether it merges';
  return [waitFor({ code: 'mergeability-unknown', message }, since, FORGE_LAG_LIMIT_MS, moment)];
}
