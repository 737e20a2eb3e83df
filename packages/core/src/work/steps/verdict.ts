// A reviewer's or QA's result becomes one post.

import { say } from '../../engine/effects.ts';
import type { Act } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { roleName } from '../../model/roles.ts';
import { proofSettings } from '../../rules/proof/settings.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { findApproval } from '../../rules/readiness/approval.ts';
import { fenceAsData } from '../../rules/text/excerpts.ts';
import { inspectChange, judgedHead } from '../change.ts';
import { examineContribution } from '../contribution/reading.ts';
import { hasCi, threadOf } from '../job.ts';
import { endTurn, type Journal } from '../journal.ts';
import { acceptFixes, postOnLines } from '../on-lines.ts';
import { proveVerdict, rerunRepros } from '../proof/before-verdict.ts';
import { findingsPost, rerunMark } from '../proof/repro-text.ts';
import type { AtWork, InWorktree, TurnSteps } from '../step.ts';
import { type Approved, approvalText, type Found, findingsText, type VerdictFacts } from '../wording.ts';
import { runGateOnHead } from './clean-gate.ts';
import { roleSteps, taskSteps } from './role-turn.ts';

const HAND_CHECK = /^[\s>*_-]*Before you merge:[*_]*\s*(.+)$/gim;

const judgingSteps: Pick<TurnSteps, 'prepare'> = {
  prepare: (at) =>
    (at.turn.isContribution ? examineContribution : inspectChange)(at, judgedHead(at)) ?? rerunRepros(at),
};

export function verdictSteps(task: 'review' | 'qa'): TurnSteps {
  return { ...taskSteps(task, deliverVerdict), ...judgingSteps };
}

/** An approval that lacks only the gate's quote is given again with it, by code. */
export const requoteSteps: TurnSteps = {
  ...roleSteps,
  ...judgingSteps,
  finish(at) {
    const { open } = at.job;
    const approval = open && findApproval('reviewer', open.snapshot, open.conversation);
    if (approval?.kind !== 'approved') return endTurn(at.journal);
    const { id, text, marker } = approval.post;
    const summary = `Approved in comment ${id}; the gate has now run.`;
    const again: Approved = { outcome: 'approve', summary, criteria: [], beforeMerge: handChecksIn(text) };
    return deliverVerdict({ ...at, turn: { ...at.turn, answers: marker?.answers ?? [] } }, again);
  },
};

/** The "Before you merge" steps of a posted approval. */
export function handChecksIn(text: string): string[] {
  return [...text.matchAll(HAND_CHECK)].map(([, step = '']) => step.trim());
}

function deliverVerdict(at: InWorktree, verdict: Approved | Found): Act<Journal> {
  const { turn } = at;
  const first =
    proveVerdict(at, verdict) ?? (verdict.outcome === 'findings' ? postOnLines(at, verdict) : null);
  if (first) return first;
  const command = verdict.outcome === 'approve' ? gateBeforeApproval(at) : null;
  if (command === null) return post(at, verdict, null);
  if (!turn.gate?.isScanned) return runGateOnHead(at, command);
  if (turn.gate.passed) return post(at, verdict, turn.gate.output.trim().split('\n').at(-1) || 'passed');
  const evidence = fenceAsData(`$ ${command}\n${turn.gate.output}`);
  return post(
    at,
    { outcome: 'findings', findings: [{ title: 'The gate fails on a clean checkout', evidence }] },
    null,
  );
}

function gateBeforeApproval({ job, turn }: AtWork): string | null {
  // That reviewer could run nothing, and a fork's CI runs the fork's own workflows.
  if (turn.isContribution) return turn.gate && proofSettings(job.config).gates;
  return turn.role === 'reviewer' && !hasCi(job) ? job.config.gate : null;
}

function post(at: AtWork, verdict: Approved | Found, gateLine: string | null): Act<Journal> {
  const { job, journal, turn } = at;
  const { open, period } = job;
  const number = threadOf(job);
  const { role, base, answers } = turn;
  const head = turn.head ?? '';
  const flags = turn.change?.flags ?? [];
  const issue = open?.snapshot.linkedIssue?.issue.number ?? null;
  const facts: VerdictFacts = {
    role,
    head,
    issue,
    ci: open?.ci.state ?? 'unknown',
    flags,
    gateLine,
    hasCi: hasCi(job),
  };
  const marker = { id: turn.id, kind: verdict.outcome, head, base, answers, period };
  if (verdict.outcome === 'findings') {
    const { findings } = verdict;
    const text = findingsText(verdict, facts, turn.onLines?.places);
    const body = findingsPost(text, { ...marker, count: findings.length }, turn);
    const titles = findings.map(({ title }, index) => `\n${index + 1}. ${title}`).join('');
    return endTurn(journal, [
      { type: 'comment', number, body },
      say('findings', `the ${roleName(role)} has findings on ${shortSha(head)}:${titles}`, number),
    ]);
  }
  const accepted = acceptFixes(at);
  const body = withMarker(approvalText(verdict, facts), {
    ...marker,
    answers: [...answers, ...accepted.keys],
    ...rerunMark(turn),
    flags,
    gate: gateLine === null ? undefined : 'passed',
  });
  return endTurn(journal, [
    { type: 'comment', number, body },
    ...accepted.effects,
    say('approved', `the ${roleName(role)} approves ${shortSha(head)}`, number),
  ]);
}
