import type { Note } from '../../model/reason.ts';
import { proofNotes } from '../proof/reasons.ts';
import { counted } from '../text/counted.ts';
import { baseNotes } from './base/reasons.ts';
import { contributionNotes } from './contribution.ts';
import type { Facts } from './facts.ts';
import { missingApprovals } from './reviews.ts';

const NOTES: ((facts: Facts) => Note[])[] = [contributionNotes, proofNotes, baseNotes, requiredReview];

export function notesOn(facts: Facts): Note[] {
  return facts.snapshot.pull.state === 'open' ? NOTES.flatMap((note) => note(facts)) : [];
}

function requiredReview({ snapshot }: Facts): Note[] {
  const missing = missingApprovals(snapshot);
  if (missing === 0) return [];
  const { pull, branchRules } = snapshot;
  const isPartial = branchRules === null || branchRules?.isPartial;
  const unread = isPartial ? ', and may have further rules that the token cannot read' : '';
  const message = `${pull.base} still requires ${counted(missing, 'approving review')} from someone with write access${unread}`;
  return [{ code: 'review-required', message, stopsMerge: true }];
}
