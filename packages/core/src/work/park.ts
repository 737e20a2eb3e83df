import { type Effect, warn } from '../engine/effects.ts';
import { type Act, act, type Wait } from '../engine/loop.ts';
import { withMarker } from '../rules/protocol/marker.ts';
import { includesName } from '../rules/protocol/trust.ts';
import { isParked, type Job } from './job.ts';
import { endTurn, type Journal, withoutTurn } from './journal.ts';
import { released } from './lease.ts';
import { limitReached } from './limits.ts';
import { closedReason } from './need.ts';
import { notification } from './notify.ts';
import { CANCELLED, wasCancelled } from './orders.ts';
import { isInProgress } from './ownership.ts';
import { isPaidFor } from './turn-state.ts';
import { parkText } from './wording.ts';

/** The label goes first. The comment starts a fresh count, which must never happen without the label. */
export function park({ ref, config }: Job, journal: Journal, reason: string): Act<Journal> {
  return act([{ type: 'add-label', number: ref.number, label: config.blockedLabel }], {
    // What a refusal kept back is delivered once the label is off.
    ...(journal.trouble ? journal : withoutTurn(journal)),
    park: reason,
  });
}

/** What is left to do about a job that has the blocked label, whoever added it. Null when nothing is. */
export function settleParked(job: Job, journal: Journal): Act<Journal> | null {
  const { ref, config, launches, logs, ended } = job;
  // A turn that is paid for is delivered after the label comes off.
  if (journal.turn && !isPaidFor(journal.turn)) return endTurn(journal);
  if (journal.launches.at(-1)?.state === 'open')
    return act([], { ...journal, launches: released(journal.launches) });
  if (journal.park !== null || launches.length > 0 || (ended && logs.length > 0))
    return explainPark(job, journal);
  if (!job.hasBeenWorkedOn || !isInProgress(job)) return null;
  return act([{ type: 'remove-label', number: ref.number, label: config.inProgressLabel }], journal);
}

function explainPark(job: Job, journal: Journal): Act<Journal> {
  const { ref, config, budgeted, ended, open, period } = job;
  const found = ended
    ? closedReason(ended.number)
    : limitReached({ role: 'executor', task: 'address' }, budgeted, config);
  const reason =
    journal.park ?? (wasCancelled(job) ? CANCELLED : found) ?? `the ${config.blockedLabel} label was added`;
  const pull = open?.snapshot.pull;
  const text = parkText(
    reason,
    config.blockedLabel,
    pull && includesName(pull.labels, config.blockedLabel) ? pull.number : ref.number,
  );
  // Cut off after the comment, which has begun a new period and so would get another id now.
  const last = job.conversation?.timeline.findLast(({ marker }) => marker?.kind === 'park');
  if (last?.text === text && budgeted.length === 0 && !ended && !journal.trouble)
    return act([], { ...journal, park: null });
  const id = `park-${period}`;
  const copies: Effect[] =
    pull && pull.number !== ref.number
      ? [{ type: 'comment', number: pull.number, body: withMarker(text, { id, kind: 'notice' }) }]
      : [];
  const unlabel: Effect[] = isInProgress(job)
    ? [{ type: 'remove-label', number: ref.number, label: config.inProgressLabel }]
    : [];
  if (ended) unlabel.push({ type: 'remove-label', number: ended.number, label: config.needsOperatorLabel });
  return act(
    [
      ...copies,
      ...unlabel,
      notification(job, 'parked', id, text.replace('[executor] BLOCKED', 'parked')),
      {
        type: 'comment',
        number: ref.number,
        body: withMarker(text, { id, kind: 'park', closed: ended?.number }),
      },
      warn('parked', `parked: ${reason}`, ref.number),
    ],
    { ...journal, park: null, trouble: null },
  );
}

/**
 * After a refusal the label comes before all else, since the books may be what is refused. A job that cannot even
 * be parked is told of and left alone, until the operator moves its label or starts again.
 */
export function standAside(job: Job, journal: Journal): Act<Journal> | Wait | null {
  const { trouble } = journal;
  if (trouble === null) return null;
  const { problem, count, toldIn } = trouble;
  const isOpen = job.open !== null || job.issue?.issue.state === 'open';
  if (count === 1)
    return isOpen && !isParked(job) && journal.park !== null ? park(job, journal, journal.park) : null;
  const state = JSON.stringify([job.run.startId, isParked(job), isOpen]);
  if (toldIn === state) return { kind: 'wait', reason: `set aside: ${problem}`, until: null, isBusy: false };
  if (toldIn !== null) return act([], { ...journal, trouble: null });
  const text = `set aside: ${problem}`;
  return act(
    [notification(job, 'parked', `park-${job.period}`, text), warn('parked', text, job.ref.number)],
    {
      ...journal,
      park: null,
      trouble: { ...trouble, toldIn: state },
    },
  );
}
