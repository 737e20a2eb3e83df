// One turn of any kind: lease, worktree, brief, launch, and then the kind's own finish.

import type { Effect } from '../engine/effects.ts';
import { type Acceptance, type Act, act, type Work } from '../engine/loop.ts';
import type { Brief, Task } from '../model/brief.ts';
import { agentCommitMessage } from '../rules/text/commit-text.ts';
import type { TaskResult } from '../tasks/results.ts';
import { advanceCheckout } from './checkout.ts';
import { lacksApproval } from './contribution/approval.ts';
import { holdLease } from './hold-lease.ts';
import { endTurn, type Journal, withTurn } from './journal.ts';
import { followOrders } from './orders.ts';
import type { AtWork, Move } from './step.ts';
import { STEPS } from './step-list.ts';
import type { Turn } from './turn-state.ts';

export function startTurn(journal: Journal, turn: Turn, effects: Effect[] = []): Act<Journal> {
  return act(effects, { ...journal, turn }, workOf(turn));
}

export function advanceTurn(at: AtWork): Move {
  const { job, journal, turn } = at;
  const steps = STEPS[turn.task];
  if (steps === undefined || lacksApproval(job, turn)) return endTurn(journal);
  const { checkout } = turn;
  const task = taskDue(turn);
  const overtaken = steps.dropIfOvertaken(at);
  if (overtaken) return overtaken;
  const ordered = task && followOrders(job, journal, turn);
  if (ordered) return ordered;
  if (checkout.phase === 'missing') return { kind: 'head-missing' };
  const early =
    (steps.takesLease ? holdLease(at, turn.task) : steps.agent && holdLease(at, task)) ?? steps.begin?.(at);
  if (early) return early;
  if (checkout.phase !== 'ready') {
    // A turn that may run nothing needs neither.
    const config = turn.isContribution ? { ...job.config, install: null, copyFiles: [] } : job.config;
    const plan = { worktree: steps.worktree(at), config, work: workOf(turn) };
    return advanceCheckout(checkout, plan, (next) =>
      withTurn(journal, turn, { checkout: next, isTouched: false }),
    );
  }

  const inWorktree = { ...at, checkout };
  const preparing = steps.prepare?.(inWorktree);
  if (preparing) return preparing;
  if (task === null || !steps.agent) return steps.finish(inWorktree);
  if (turn.brief) return { kind: 'turn', brief: turn.brief };
  if (job.materials === null) return endTurn(journal);
  return act([], {
    ...withTurn(journal, turn, steps.agent.brief(inWorktree, task, job.materials)),
    misses: null,
  });
}

function taskDue(turn: Turn): Task | null {
  return STEPS[turn.task]?.agent?.taskOf(turn) ?? null;
}

function workOf(turn: Turn): Work {
  return { role: turn.role, stage: taskDue(turn) ? 'start' : 'finish' };
}

function needsBrief(turn: Turn | null): boolean {
  return turn !== null && turn.brief === null && turn.checkout.phase === 'ready' && taskDue(turn) !== null;
}

export function needsMaterials(turn: Turn | null): turn is Turn {
  const result = turn?.result?.result;
  return (
    (result !== undefined && 'description' in result && result.description !== undefined) || needsBrief(turn)
  );
}

export function acceptTurn(journal: Journal, brief: Brief, done: TaskResult): Acceptance<Journal> {
  const { turn } = journal;
  const changes = turn && STEPS[turn.task]?.agent?.accept(turn, brief, done);
  if (!turn || !changes) return { problem: 'no turn is open for this result' };
  if ('problem' in changes) return changes;
  const message = 'commitMessage' in done.result ? agentCommitMessage(done.result.commitMessage) : null;
  const commitMessage = message ?? turn.commitMessage;
  return { journal: withTurn(journal, turn, { ...changes, commitMessage, isTouched: true }) };
}
