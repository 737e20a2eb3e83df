// What the operator does on the board. Each action rests on a fresh reading, and is one write that they could make by hand.
import { type Action, StalePageError } from '@agent-loop/board';
import {
  hashOfApprovable,
  includesName,
  isParked,
  itemOf,
  type Job,
  mergeMethodOf,
  shortSha,
  UsageError,
} from '@agent-loop/core/internal';
import { findWaiting } from '../approve/waiting.ts';
import type { Context } from '../context.ts';
import { cancel, postAsOperator, readOpenJob } from '../operator/orders.ts';
import type { Session } from '../session.ts';

interface Subject {
  context: Context;
  session: Session;
  job: Job;
  action: Action;
}

const ACTIONS: Record<Action['action'], (subject: Subject) => Promise<string>> = {
  comment,
  approve,
  park,
  resume,
  cancel: ({ context, session, action }) => cancel(context, session, action.number),
  merge,
};

/** Resolves, after the write, to one line that says what was done. */
export async function act(context: Context, session: Session, action: Action): Promise<string> {
  const job = await readOpenJob(context, session, action.number);
  if (job === null) throw new StalePageError(`#${action.number} is closed`);
  return ACTIONS[action.action]({ context, session, job, action });
}

async function comment({ session, job, action: { number, text } }: Subject): Promise<string> {
  if (!text?.trim()) throw new UsageError('the comment is empty');
  await postAsOperator(session, job, number, text.trim());
  return `your comment is on #${number}`;
}

async function approve({ context, session, action: { number, seen, head } }: Subject): Promise<string> {
  const waiting = await findWaiting(context, session, number);
  if (waiting === null) throw new StalePageError(`nothing on #${number} waits for your approval`);
  if ((seen && seen !== hashOfApprovable(waiting)) || (head && waiting.head && head !== waiting.head))
    throw new StalePageError('what waits for your approval has changed since you saw it');
  await waiting.approve();
  return `#${waiting.number}: the operator ${waiting.effect}`;
}

async function park({ session, job, action }: Subject): Promise<string> {
  if (!isParked(job))
    await session.forge.apply({ type: 'add-label', number: job.ref.number, label: job.config.blockedLabel });
  return `#${action.number} is parked`;
}

async function resume({ session, job: { issue, open, config }, action }: Subject): Promise<string> {
  for (const item of [issue?.issue, open?.snapshot.pull]) {
    if (item && includesName(item.labels, config.blockedLabel))
      await session.forge.apply({ type: 'remove-label', number: item.number, label: config.blockedLabel });
  }
  return `#${action.number} is resumed, and goes on when \`agent-loop run\` takes it`;
}

async function merge({ session: { forge }, job, action }: Subject): Promise<string> {
  const { open, config } = job;
  if (open === null)
    throw new UsageError(`#${action.number} has no pull request that can be merged from here`);
  const { number, head } = open.snapshot.pull;
  if (!action.head) throw new UsageError('a merge must name the head that was shown');
  if (action.head !== head)
    throw new StalePageError(`its head is now ${shortSha(head)}, which you have not seen`);
  const item = itemOf(job);
  if (item?.state !== 'ready')
    throw new StalePageError(`it is not ready to merge${item ? `: ${item.message}` : ''}`);
  const wanted = open.notes.find(({ stopsMerge }) => stopsMerge);
  if (wanted) throw new UsageError(`${wanted.message}; to merge it all the same, do that on the forge`);
  const outcome = await forge.apply({
    type: 'merge',
    number,
    head,
    method: mergeMethodOf(config, await forge.repository()),
  });
  if (outcome.kind === 'declined')
    throw new StalePageError(`the forge declined the merge: ${outcome.reason}`);
  return `#${number} is merged`;
}
