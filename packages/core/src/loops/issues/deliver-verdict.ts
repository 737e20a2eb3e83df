// A reviewer's or QA's result becomes one post.

import { say } from '../../engine/effects.ts';
import { type Act, ask } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import { roleName } from '../../model/roles.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { findApproval } from '../../rules/readiness/approval.ts';
import { fenceAsData, tail } from '../../rules/text/excerpts.ts';
import { NEW_CHECKOUT, type ReadyCheckout } from '../../work/checkout.ts';
import { runGate } from '../../work/gates.ts';
import { endJob, type Job, type Journal, withJob } from './journal.ts';
import { type Situation, threadOf } from './situation.ts';
import { type Approved, approvalText, type Found, findingsText, type VerdictFacts } from './wording.ts';

const MAX_GATE_OUTPUT = 2000;
const HAND_CHECK = /^[\s>*_-]*Before you merge:[*_]*\s*(.+)$/gim;

export function deliverVerdict(
  situation: Situation,
  journal: Journal,
  job: Job,
  verdict: Approved | Found,
  checkout: ReadyCheckout,
): Act<Journal> {
  const { open, config } = situation;
  const hasCi = open?.ci.checks.some((check) => check.state !== 'skipped');
  const command = verdict.outcome === 'approve' && job.role === 'reviewer' && !hasCi ? config.gate : null;
  if (command === null) return post(situation, journal, job, verdict, null);
  if (job.gate === null || !job.gate.isScanned) return checkGate(situation, journal, job, command, checkout);
  if (job.gate.passed)
    return post(situation, journal, job, verdict, job.gate.output.trim().split('\n').at(-1) || 'passed');
  const evidence = fenceAsData(`$ ${command}\n${job.gate.output}`);
  return post(
    situation,
    journal,
    job,
    { outcome: 'findings', findings: [{ title: 'The gate fails on a clean checkout', evidence }] },
    null,
  );
}

/** An approval that lacks only the gate's quote is given again with it, and costs no turn. */
export function requoteApproval(
  situation: Situation,
  journal: Journal,
  job: Job,
  checkout: ReadyCheckout,
): Act<Journal> {
  const { open } = situation;
  const approval = open && findApproval('reviewer', open.snapshot, open.conversation);
  if (approval?.kind !== 'approved') return endJob(journal);
  const { id, text, marker } = approval.post;
  const summary = `Approved in comment ${id}; the gate has now run.`;
  const again: Approved = { outcome: 'approve', summary, criteria: [], beforeMerge: handChecksIn(text) };
  return deliverVerdict(situation, journal, { ...job, answers: marker?.answers ?? [] }, again, checkout);
}

/** The "Before you merge" steps of a posted approval. */
export function handChecksIn(text: string): string[] {
  return [...text.matchAll(HAND_CHECK)].map(([, step = '']) => step.trim());
}

function checkGate(
  situation: Situation,
  journal: Journal,
  job: Job,
  command: string,
  { workdir }: ReadyCheckout,
): Act<Journal> {
  const { gate } = job;
  if (gate) {
    return ask([{ type: 'scan', text: gate.output }], (leaks) =>
      withJob(journal, job, {
        gate: { ...gate, isScanned: true, output: leaks.length > 0 ? '' : gate.output },
      }),
    );
  }
  return ask(
    [
      say('gate', `running gate: ${command}`, threadOf(situation)),
      runGate({ name: 'gate', command }, workdir, situation.config),
    ],
    ({ passed, output }) =>
      withJob(journal, job, {
        gate: { passed, output: tail(output.replaceAll(workdir, '.'), MAX_GATE_OUTPUT), isScanned: false },
      }),
    { role: job.role, stage: 'finish' },
  );
}

/** The reviewer may have changed anything in its worktree, so the gate gets a new checkout. */
export function checkoutAfter(job: Job, outcome: string, hasGate: boolean): Job['checkout'] {
  return job.task === 'review' && outcome === 'approve' && hasGate ? NEW_CHECKOUT : job.checkout;
}

function post(
  situation: Situation,
  journal: Journal,
  job: Job,
  verdict: Approved | Found,
  gateLine: string | null,
): Act<Journal> {
  const { open, period } = situation;
  const number = threadOf(situation);
  const { role, base, answers } = job;
  const head = job.head ?? '';
  const flags = job.change?.flags ?? [];
  const issue = open?.snapshot.linkedIssue?.issue.number ?? null;
  const facts: VerdictFacts = { role, head, issue, ci: open?.ci.state ?? 'unknown', flags, gateLine };
  const marker = { id: job.id, kind: verdict.outcome, head, base, answers, period };
  if (verdict.outcome === 'findings') {
    const { findings } = verdict;
    const body = withMarker(findingsText(verdict, facts), { ...marker, count: findings.length });
    const titles = findings.map(({ title }, index) => `\n${index + 1}. ${title}`).join('');
    return endJob(journal, [
      { type: 'comment', number, body },
      say('findings', `the ${roleName(role)} has findings on ${shortSha(head)}:${titles}`, number),
    ]);
  }
  const body = withMarker(approvalText(verdict, facts), {
    ...marker,
    flags,
    gate: gateLine === null ? undefined : 'passed',
  });
  return endJob(journal, [
    { type: 'comment', number, body },
    say('approved', `the ${roleName(role)} approves ${shortSha(head)}`, number),
  ]);
}
