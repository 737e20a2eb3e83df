// The executor's answer to all that is open becomes one push, a reply in each thread and one summary.

import { type Effect, say } from '../../engine/effects.ts';
import { shortSha } from '../../model/reason.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { agentTitle } from '../../rules/text/commit-text.ts';
import type { ResultOf } from '../../tasks/results.ts';
import { deliver } from '../deliver.ts';
import { revise } from '../description.ts';
import { rerunFlakes } from '../flakes.ts';
import { type Job, threadOf } from '../job.ts';
import { endTurn } from '../journal.ts';
import type { AtWork, InWorktree, Move, TurnSteps } from '../step.ts';
import { criteriaTable, replyText, summaryInTemplate, summaryText } from '../wording.ts';
import { parkUnpushed, taskSteps } from './role-turn.ts';

const MAX_CHECK_NAME = 200;

type Answer = Extract<ResultOf<'address'>, { outcome: 'done' }>;

export const addressSteps: TurnSteps = taskSteps('address', postAnswer);

function postAnswer(at: InWorktree, done: Answer): Move {
  const { job, journal, turn } = at;
  const number = threadOf(job);
  const delivering = deliver(at, {
    message: `Address feedback on #${number}`,
    giveUp: parkUnpushed(journal),
  });
  if (delivering) return delivering;
  const pushed = turn.shipment?.phase === 'pushed' ? turn.shipment.head : null;
  const called = (done.flakes ?? []).map(({ check }) => check);
  const rerunning = pushed === null && rerunFlakes(at, called);
  if (rerunning) return rerunning;

  const flakes = (done.flakes ?? []).map(({ check, evidence }) => `${check}: ${evidence}`);
  const summary = withMarker(summaryText(done.summary, pushed, flakes), {
    id: turn.id,
    kind: 'summary',
    head: pushed ?? turn.head ?? undefined,
    answers: turn.answers.filter((key) => !key.startsWith('inline:')),
    reruns: Object.keys(turn.reruns).filter((key) => turn.reruns[key]),
    flakes: done.flakes && called.map((check) => check.slice(0, MAX_CHECK_NAME)),
  });
  const progress =
    pushed === null
      ? say('answered', 'answered without a push', number)
      : say('pushed', `pushed ${shortSha(pushed)}`, number);
  // The summary goes last: until it is there, the turn is still the executor's.
  return endTurn(journal, [
    ...revisionOf(job, done),
    ...repliesOf(at, done),
    { type: 'comment', number, body: summary },
    progress,
  ]);
}

function repliesOf({ job, turn }: AtWork, { replies = [] }: Answer): Effect[] {
  return (turn.brief?.threads ?? []).flatMap(({ id }): Effect | [] => {
    const text = replies.find((reply) => reply.id === String(id))?.text;
    const posts = job.conversation?.threads.find((thread) => thread.id === id)?.posts ?? [];
    const answers = posts.map((post) => post.key).filter((key) => turn.answers.includes(key));
    if (text === undefined || answers.length === 0) return [];
    const body = withMarker(replyText(text), { id: `${turn.id}-${id}`, kind: 'reply', answers });
    return { type: 'reply', number: threadOf(job), thread: id, body };
  });
}

function revisionOf({ open, materials }: Job, { title, description, criteria }: Answer): Effect[] {
  const pull = open?.snapshot.pull;
  const changes =
    pull &&
    revise(pull, {
      title: agentTitle(title),
      summary: description === undefined ? null : summaryInTemplate(description, materials?.template ?? null),
      table: criteria?.length ? criteriaTable(criteria) : null,
    });
  return changes ? [{ type: 'edit-pull', number: pull.number, changes }] : [];
}
