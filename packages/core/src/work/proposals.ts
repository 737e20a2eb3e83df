// What code does about approvals and parts, with no turn.

import { type Effect, say } from '../engine/effects.ts';
import { type Act, act } from '../engine/loop.ts';
import { type IssueStage, stageOf } from '../rules/proposals/stage.ts';
import { findTypedApproval } from '../rules/proposals/typed.ts';
import { approvalPost } from '../rules/protocol/approvable.ts';
import { hashText } from '../rules/protocol/marker.ts';
import { voidedApproval } from '../rules/protocol/outsider.ts';
import { tellOfLapse } from './contribution/approval.ts';
import type { Job } from './job.ts';
import type { Journal } from './journal.ts';
import { notice } from './notice.ts';

/** The next write that settles a typed approval, tells of a void one, or keeps a split issue up to date. */
export function followProposals(job: Job, journal: Journal): Act<Journal> | null {
  const effects = recordTyped(job) ?? tellOfVoid(job) ?? tellOfLapse(job) ?? followParts(job);
  return effects && act(effects, journal);
}

export function stageOfJob({ issue, open, conversation, config }: Job): IssueStage | null {
  return issue && conversation && !open ? stageOf(issue.issue, conversation, config) : null;
}

function recordTyped(job: Job): Effect[] | null {
  const typed = findTypedApproval({
    issue: job.issue,
    snapshot: job.open?.snapshot ?? null,
    config: job.config,
  });
  if (typed === null) return null;
  const { post, approvable, isFresh } = typed;
  const { number, effect } = approvable;
  if (isFresh)
    return [
      { type: 'comment', number, body: approvalPost(approvable, post.id) },
      say('operator-approved', `the operator ${effect}`, number),
    ];
  const text = `The issue has changed since comment ${post.id}, so that approves nothing. Run \`agent-loop approve ${number}\`, which shows the text as it stands.`;
  return notice(job, `unapproved-${post.key}`, text, { answers: [post.key], isUrgent: true });
}

/** On a pull request, readiness tells of it. */
function tellOfVoid(job: Job): Effect[] | null {
  const why = job.open ? null : voidedApproval(job.issue, job.config);
  const approval = job.conversation?.timeline.findLast(({ marker }) => marker?.covers !== undefined);
  return why === null ? null : notice(job, `voided-${approval?.id}`, `Stopped: ${why}.`, { isUrgent: true });
}

function followParts(job: Job): Effect[] | null {
  const stage = stageOfJob(job);
  if (stage?.kind !== 'split') return null;
  const parts = listNumbers(stage.parts);
  const answers = job.conversation?.operatorText.map(({ post }) => post.key) ?? [];
  if (answers.length > 0) {
    const text = `This issue was split, so no agent reads it. Comment on its parts instead: ${parts}.`;
    return notice(job, `split-${hashText(answers.join())}`, text, { answers });
  }
  if (job.openParts.length > 0) return null;
  return notice(job, 'parts-done', `All parts are done (${parts}). This issue is yours to close.`, {
    isUrgent: true,
  });
}

export function listNumbers(numbers: readonly number[]): string {
  return numbers.map((number) => `#${number}`).join(', ');
}
