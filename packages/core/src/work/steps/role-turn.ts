// What the turns that `findNeed` asks for have in common.

import { say } from '../../engine/effects.ts';
import type { Act } from '../../engine/loop.ts';
import type { Task } from '../../model/brief.ts';
import { shortSha } from '../../model/reason.ts';
import type { Question } from '../../model/result-parts.ts';
import { type Role, roleName } from '../../model/roles.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { questionText } from '../../rules/protocol/question.ts';
import type { ResultOf } from '../../tasks/results.ts';
import { composeBrief, needsBase } from '../brief.ts';
import type { DeliveryPlan } from '../deliver.ts';
import { type Job, threadOf } from '../job.ts';
import { endTurn, type Journal, parkFor } from '../journal.ts';
import { allLaunches } from '../launch-records.ts';
import { findNeed } from '../need.ts';
import { notification } from '../notify.ts';
import { stageOfJob } from '../proposals.ts';
import type { AtWork, InWorktree, Move, TurnSteps } from '../step.ts';
import type { Turn } from '../turn-state.ts';

type OwnResult<Name extends Task> = Exclude<ResultOf<Name>, { outcome: 'blocked' | 'question' }>;

export function worktreeName(role: Role, job: number): string {
  return `${role}-${job}`;
}

/** Another runner's older turn has delivered while this one's machine was down, and the issue needs no code now. */
function wasSettledMeanwhile(job: Job, turn: Turn): boolean {
  const stage = stageOfJob(job);
  if (stage?.kind === 'proposed') return stage.post.marker?.id !== turn.id;
  return stage?.kind === 'split' || stage?.kind === 'to-split';
}

/** A role's own worktree, for as long as the job needs this turn. */
export const roleSteps: Pick<TurnSteps, 'dropIfOvertaken' | 'worktree'> = {
  dropIfOvertaken({ job, journal, turn }) {
    const { open, logs, run } = job;
    const head = open?.snapshot.pull.head ?? null;
    const hasMoved = head !== turn.head || (open?.snapshot.branchHead ?? head) !== head;
    if (turn.brief === null && turn.shipment === null) {
      const need = findNeed(job, journal);
      return need.kind === 'turn' && need.task === turn.task && !hasMoved ? null : endTurn(journal);
    }
    if (turn.role !== 'executor' && hasMoved) {
      const message = `the head is no longer ${shortSha(turn.head ?? '')}, so the ${roleName(turn.role)}'s verdict is discarded`;
      return endTurn(journal, [say('verdict-discarded', message, threadOf(job))]);
    }
    const hasLostItsPull =
      turn.head === null ? open !== null && open.snapshot.pull.branch !== turn.branch : open === null;
    const ours = journal.launches.at(-1)?.at ?? 0;
    const wasTakenOver = allLaunches(logs).some(
      ({ runner, role, at, spend }) =>
        runner !== run.runner.id && role === turn.role && at > ours && spend !== null,
    );
    return hasLostItsPull || wasTakenOver || wasSettledMeanwhile(job, turn) ? endTurn(journal) : null;
  },

  worktree({ job, turn: { role, branch, base, head, isContribution } }) {
    const own = { name: worktreeName(role, job.ref.number), branches: [branch, base] };
    if (isContribution) {
      const branches = [job.run.defaultBranch, base];
      return { ...own, branches, leftovers: 'discard', alsoFetch: head ?? undefined };
    }
    return role === 'executor'
      ? { ...own, leftovers: 'keep', merge: job.open && needsBase(job.open) ? base : undefined }
      : { ...own, leftovers: 'discard', commit: head ?? undefined };
  },
};

/** A turn that is one task. A question and `blocked` end it alike for every task; `finish` gets the rest. */
export function taskSteps<Name extends Task>(
  task: Name,
  finish: (at: InWorktree, result: OwnResult<Name>) => Move,
): TurnSteps {
  return {
    ...roleSteps,
    agent: {
      taskOf: ({ result }) => (result === null ? task : null),
      brief: composeBrief,
      accept: (_turn, _brief, result) => ({ result }),
    },
    finish(at) {
      const result = at.turn.result?.result;
      if (result?.outcome === 'blocked') return parkFor(at.journal, result.reason);
      return result?.outcome === 'question' ? askOperator(at, result) : finish(at, result as OwnResult<Name>);
    },
  };
}

function askOperator({ job, journal, turn }: AtWork, question: Question): Act<Journal> {
  const number = threadOf(job);
  const text = questionText(turn.role, question);
  const body = withMarker(text, { id: turn.id, kind: 'question', head: turn.head ?? undefined });
  return endTurn(journal, [
    notification(job, 'question', turn.id, text),
    { type: 'comment', number, body },
    say('question', `the ${roleName(turn.role)} asks: ${question.question}`, number),
  ]);
}

export function parkUnpushed(journal: Journal): DeliveryPlan['giveUp'] {
  return (problem, tries) => parkFor(journal, `the work could not be pushed in ${tries} tries: ${problem}`);
}
