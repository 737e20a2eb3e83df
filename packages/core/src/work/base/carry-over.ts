import type { Effect } from '../../engine/effects.ts';
import { shortSha } from '../../model/reason.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { findApproval } from '../../rules/readiness/approval.ts';
import { threadOf } from '../job.ts';
import type { AtWork } from '../step.ts';
import { handChecksIn } from '../steps/verdict.ts';
import type { Committed } from '../turn-state.ts';

const OPENINGS = { qa: '[qa] PASS', reviewer: '[reviewer] LGTM' };

/** Each approval of the head, given again for its clean merge with the base. It keeps its flags and hand checks. */
export function carriedApprovals({ job, turn }: AtWork, merge: Committed): Effect[] {
  const { open } = job;
  const head = shortSha(merge.head);
  return (['qa', 'reviewer'] as const).flatMap((role): Effect | [] => {
    const approval = open && findApproval(role, open.snapshot, open.conversation);
    if (approval?.kind !== 'approved') return [];
    const { id, text, marker } = approval.post;
    const hasGate = role === 'reviewer' && merge.passed.includes('gate');
    const paragraphs = [
      `${OPENINGS[role]} — ${head}. Carried over by code from comment ${id}, with no new review: this commit is a clean merge of ${turn.base} into ${shortSha(turn.head ?? '')}, and makes the same change.`,
      ...(hasGate ? [`Gate on ${head}: passed`] : []),
      ...handChecksIn(text).map((step) => `Before you merge: ${step}`),
    ];
    const body = withMarker(paragraphs.join('\n\n'), {
      ...marker,
      id: `carried-${role}-${merge.head}`,
      kind: 'approve',
      head: merge.head,
      base: turn.base,
      gate: hasGate ? 'passed' : undefined,
      carriedFrom: turn.head,
    });
    return { type: 'comment', number: threadOf(job), body };
  });
}
