// What the trials on the base have to say about readiness.
import { type Note, type Reason, shortSha } from '../../../model/reason.ts';
import type { Facts } from '../facts.ts';
import { whoMergesBase } from '../reasons/mergeability.ts';

/** Only a pass ends a failure. A base that has moved on does not. */
export function baseReasons(facts: Facts): Reason[] {
  const { base } = facts.snapshot.pull;
  const { trial, due } = facts.base;
  if (trial === null || trial.outcome === 'passes') return [];
  if (due !== null) {
    const message = `the gates last failed on the merge with ${base}, and have not run on ${shortSha(due)} yet`;
    return [{ code: 'base-untested', message, owner: 'reviewer' }];
  }
  const at = `${base} at ${shortSha(trial.commit)}`;
  if (trial.outcome === 'red') {
    const message = `${at} fails the gates by itself, so the merge with it cannot be judged: mend ${base}`;
    return [{ code: 'base-red', message, owner: 'operator' }];
  }
  const message = `the merge with ${at} fails the gates (comment ${trial.post.id})`;
  return [{ code: 'base-breaks', message, owner: whoMergesBase(facts) }];
}

export function baseNotes(facts: Facts): Note[] {
  const { base } = facts.snapshot.pull;
  const { trial, due } = facts.base;
  if (trial && trial.outcome !== 'passes') return [];
  if (due !== null) {
    const message = `${base} has moved to ${shortSha(due)}, and the gates have not run on the merge with it yet`;
    return [{ code: 'base-moved', message, stopsMerge: false }];
  }
  if (trial === null) return [];
  const message = `the gates pass on the merge with ${base} at ${shortSha(trial.commit)}`;
  return [{ code: 'base-tested', message, stopsMerge: false }];
}
