// A result that is no code: a plan, a split or nothing to change. Each is posted, and is then the operator's turn.

import { say } from '../../engine/effects.ts';
import type { Act } from '../../engine/loop.ts';
import { sealed } from '../../rules/proof/sealed.ts';
import type { Proposal } from '../../rules/proposals/stage.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { agentSentence, agentText } from '../../rules/text/agent-text.ts';
import { counted } from '../../rules/text/counted.ts';
import { MAX_PLAN_LENGTH } from '../../tasks/plan.ts';
import type { ResultOf } from '../../tasks/results.ts';
import type { Job } from '../job.ts';
import { endTurn, type Journal } from '../journal.ts';
import { notification } from '../notify.ts';
import { claim } from '../ownership.ts';
import type { AtWork, Move, TurnSteps } from '../step.ts';
import { block, bullets, paragraphs } from '../wording.ts';
import { taskSteps, worktreeName } from './role-turn.ts';

type Planned = Extract<ResultOf<'plan'>, { outcome: 'planned' }>;
type Declined = Extract<ResultOf<'implement'>, { outcome: 'split' | 'no-change' }>;

export const planSteps: TurnSteps = {
  ...taskSteps('plan', postPlan),
  begin: claimFirst,
  // Like a review, a plan leaves nothing behind, and must not touch what the executor has left.
  worktree: ({ job, turn }) => ({
    name: worktreeName('reviewer', job.ref.number),
    branches: [turn.branch, turn.base],
    leftovers: 'discard',
  }),
};

export function claimFirst({ job, journal, turn }: AtWork): Move | null {
  return turn.brief === null ? claim(job, journal) : null;
}

function howToApprove({ ref }: Job): string {
  return `To approve, run \`agent-loop approve ${ref.number}\`, or comment \`agent-loop approve\`. Any other comment revises it.`;
}

function postPlan(at: AtWork, { plan, criteria = [], questions }: Planned): Act<Journal> {
  return propose(at, 'plan', 'a plan waits for your approval', [
    '[executor] Plan:',
    block(plan, MAX_PLAN_LENGTH),
    bullets(
      '**Acceptance criteria**',
      criteria.map(({ criterion }) => criterion),
    ),
    bullets('**Open questions**', questions),
    howToApprove(at.job),
  ]);
}

export function postInsteadOfCode(at: AtWork, result: Declined): Act<Journal> {
  const summary = block(result.summary, 4000);
  if (result.outcome === 'no-change') {
    const text = [
      `[executor] Nothing to change: ${summary}`,
      'Close the issue if you agree. A reply starts it again.',
    ];
    return propose(at, 'no-change', 'the executor found nothing to change', text);
  }
  const parts = result.issues.map((part) => ({
    ...part,
    title: agentSentence(part.title),
    body: agentText(part.body),
  }));
  const shown = parts.map(({ title, body, dependsOn = [] }, place) => {
    const after =
      dependsOn.length > 0 ? ` (after part ${dependsOn.map((other) => other + 1).join(', ')})` : '';
    return `### Part ${place + 1}${after}: ${title}\n\n${body}`;
  });
  const text = [`[executor] Split: ${summary}`, ...shown, `Nothing is created yet. ${howToApprove(at.job)}`];
  return propose(at, 'split', `a split into ${counted(parts.length, 'part')} waits for your approval`, text, {
    parts: sealed(parts),
  });
}

function propose(
  { job, journal, turn }: AtWork,
  kind: Proposal,
  news: string,
  text: (string | null)[],
  more: object = {},
): Act<Journal> {
  const { number } = job.ref;
  const body = withMarker(paragraphs(...text), { id: turn.id, kind, answers: turn.answers, ...more });
  return endTurn(journal, [
    notification(job, 'question', turn.id, news),
    { type: 'comment', number, body },
    say('question', news, number),
  ]);
}
