// Where an issue stands before it has a pull request: what the executor has proposed, and what became of that.
import * as z from 'zod';
import type { Issue } from '../../model/snapshot.ts';
import type { Config } from '../config/config.ts';
import { unsealed } from '../proof/sealed.ts';
import { type Approvable, type ApprovalSubject, isApproved } from '../protocol/approvable.ts';
import { type Conversation, readIssueConversation } from '../protocol/conversation.ts';
import { follows, type Post } from '../protocol/post.ts';
import { includesName } from '../protocol/trust.ts';
import { visibleText } from '../text/visible-text.ts';
import { isPart, type Part, partsSchema } from './parts.ts';

const PLAN_LABEL = 'plan-first';

const PROPOSALS = ['plan', 'split', 'no-change'] as const;
export type Proposal = (typeof PROPOSALS)[number];

export type IssueStage =
  /** With `isRequested`, it answers the operator's reply to a proposal. */
  | { kind: 'plan' | 'implement'; isRequested: boolean }
  | { kind: 'proposed'; reason: string; post: Post; approvable: Approvable | null }
  | { kind: 'to-split'; post: Post; parts: Part[] }
  | { kind: 'split'; parts: number[] };

export function needsPlan(issue: Issue, config: Config): boolean {
  return (config.plan === true || includesName(issue.labels, PLAN_LABEL)) && !isPart(issue, config);
}

export function isProposal({ marker, place, role }: Post): boolean {
  return place === 'issue' && role === 'executor' && PROPOSALS.some((kind) => kind === marker?.kind);
}

const createdPartsSchema = z.array(z.number());

export function stageOf(issue: Issue, conversation: Conversation, config: Config): IssueStage {
  const { timeline } = conversation;
  const { number } = issue;
  const record = timeline.findLast(({ marker }) => marker?.kind === 'parts');
  const created = record && createdPartsSchema.safeParse(record.marker?.parts).data;
  if (created) return { kind: 'split', parts: created };

  const post = timeline.findLast(isProposal);
  const isPlanDue = needsPlan(issue, config) && approvedPlan(number, conversation) === null;
  const next = { kind: isPlanDue ? 'plan' : 'implement', isRequested: false } as const;
  if (post === undefined) return next;
  const parts = unsealed(post, 'parts', partsSchema);
  const approvable = approvableOf(number, post);
  if (parts && isApproved(approvable, timeline)) return { kind: 'to-split', post, parts };
  if (approvable.kind === 'plan' && !isPlanDue) return next;
  if (hasReply(post, conversation)) return { ...next, isRequested: true };

  const waiting = { kind: 'proposed', post, approvable: null } as const;
  if (approvable.kind === 'no-change')
    return {
      ...waiting,
      reason: 'the executor found nothing to change; close the issue, or reply to start it again',
    };
  if (approvable.kind === 'split' && parts === null)
    return {
      ...waiting,
      reason: 'the proposed split was edited, so it cannot be approved; comment to get a new one',
    };
  const reason = `the ${approvable.kind} waits for \`agent-loop approve ${number}\`, or for a comment that revises it`;
  return { ...waiting, reason, approvable };
}

/** The text of the newest plan, if it is approved as it stands. */
export function approvedPlan(number: number, { timeline }: Conversation): string | null {
  const post = timeline.findLast((each) => isProposal(each) && each.marker?.kind === 'plan');
  const plan = post && approvableOf(number, post);
  return plan && isApproved(plan, timeline) ? plan.text : null;
}

export function pendingProposal({ issue, snapshot, config }: ApprovalSubject): Approvable | null {
  if (issue?.issue.state !== 'open' || snapshot?.pull.state === 'open') return null;
  const stage = stageOf(issue.issue, readIssueConversation(issue, config), config);
  return stage.kind === 'proposed' ? stage.approvable : null;
}

function approvableOf(number: number, { marker, text, id }: Post): Approvable {
  const kind = marker?.kind ?? '';
  return { kind, number, text: visibleText(text), effect: `approves the ${kind} in comment ${id}` };
}

/** A claim made after a park reads as an answer to all above it, so the open text alone does not tell. */
function hasReply(proposal: Post, { timeline, operatorText, hasIssueChanged }: Conversation): boolean {
  const isReply = (post: Post): boolean => post.kind === 'operator' && follows(post, proposal);
  return hasIssueChanged || operatorText.length > 0 || timeline.some(isReply);
}
