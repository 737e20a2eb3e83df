// `cancel` and `steer`. Both only write to the forge, where the runner that has the turn finds them.
import {
  cancelBody,
  isParked,
  type Job,
  mayCheckOut,
  readAsOnlooker,
  readPost,
  roleName,
  runningLaunch,
  steerBody,
  threadOf,
  UsageError,
  visibleText,
} from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import type { Session } from '../session.ts';
import { readOnlooker } from '../status/onlooker.ts';

const MAX_STEERING_LENGTH = 10_000;

/** Resolves to one line that says what happens now. */
export async function cancel(context: Context, session: Session, number: number): Promise<string> {
  const job = await readOpenJob(context, session, number);
  if (job === null) return `#${number} is closed, so there is nothing to cancel.`;
  const label = job.config.blockedLabel;
  const launch = runningLaunch(job);
  const wayOn = `Remove the ${label} label to go on.`;
  if (!launch && isParked(job)) return `No turn is running on #${number}, and it is parked already. ${wayOn}`;

  await postAsOperator(session, job, number, cancelBody(label, session.forge.now()));
  await session.forge.apply({ type: 'add-label', number, label });
  return launch
    ? `Cancelled: the ${roleName(launch.role)}'s turn on #${number} ends within seconds, its files are kept, and it is parked. ${wayOn}`
    : `No turn is running on #${number}. It is parked, so none will start. ${wayOn}`;
}

/** Resolves to one line that says what happens now. */
export async function steer(
  context: Context,
  session: Session,
  number: number,
  typed: string,
): Promise<string> {
  const text = typed.trim();
  if (visibleText(text).trim() === '')
    throw new UsageError('the text is empty: say what the agent should do');
  if (text.length > MAX_STEERING_LENGTH)
    throw new UsageError(
      `the text has ${text.length} characters, and the limit is ${MAX_STEERING_LENGTH}: shorten it`,
    );
  const job = await readOpenJob(context, session, number);
  if (job === null)
    throw new UsageError(`#${number} is closed, so no agent would read this: reopen it first`);

  const thread = threadOf(job);
  await postAsOperator(session, job, thread, steerBody(text));
  const launch = runningLaunch(job);
  if (isParked(job))
    return `Posted on #${thread}. It is parked, so an agent reads this once you remove the ${job.config.blockedLabel} label.`;
  return launch
    ? `Posted on #${thread}. The ${roleName(launch.role)}'s turn starts again with it within seconds, on the same files.`
    : `Posted on #${thread}. No turn is running, so the next one gets it.`;
}

/** The job that an issue or a pull request belongs to. Null when that one is closed. */
export async function readOpenJob(context: Context, session: Session, number: number): Promise<Job | null> {
  const { forge, repo } = session;
  const onlooker = await readOnlooker(context, session);
  const [state, named] = await Promise.all([forge.stateOf(number), forge.snapshot(number)]);
  if (state === null)
    throw new UsageError(`${repo} has no issue or pull request #${number}: check the number`);
  if (state === 'closed') return null;
  const linked = named && mayCheckOut(named.pull, onlooker.config()) ? named.linkedIssue : null;
  const ref = { number: linked?.issue.number ?? number, pull: named && number };
  return readAsOnlooker(forge, onlooker, ref);
}

/** A runner hears only trusted authors, so a post by anybody else must not pass for an order. */
export async function postAsOperator(
  { forge }: Session,
  { config, open }: Job,
  number: number,
  body: string,
): Promise<void> {
  const outcome = await forge.apply({ type: 'comment', number, body });
  const thread =
    open?.snapshot.pull.number === number
      ? await forge.snapshot(number, 'threads')
      : await forge.issue(number);
  const comment = thread?.comments.find(({ id }) => outcome.kind === 'done' && id === outcome.id);
  if (comment === undefined || readPost(comment, 'comment', config) !== null) return;
  await forge.apply({ type: 'delete-comment', id: comment.id });
  throw new UsageError(
    `this token posts as ${comment.author?.login}, whom no runner hears as the operator: use your own token, or add that login to trusted-authors`,
  );
}
