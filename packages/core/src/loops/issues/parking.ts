import { type Effect, warn } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { released } from '../../work/lease.ts';
import { limitReached } from '../../work/limits.ts';
import { endJob, type Journal, withoutJob } from './journal.ts';
import { closedReason } from './need.ts';
import { notification } from './notices.ts';
import { isInProgress } from './ownership.ts';
import type { Situation } from './situation.ts';
import { parkText } from './wording.ts';

/** The label goes first. The comment starts a fresh count, which must never happen without the label. */
export function park({ subject, config }: Situation, journal: Journal, reason: string): Act<Journal> {
  return act([{ type: 'add-label', number: subject.number, label: config.blockedLabel }], {
    ...withoutJob(journal),
    park: reason,
  });
}

/** What is left to do about an issue that has the blocked label, whoever added it. Null when nothing is. */
export function settleParked(situation: Situation, journal: Journal): Act<Journal> | null {
  const { subject, config, launches, logs, ended } = situation;
  // A turn that is paid for is delivered after the label comes off.
  if (journal.job && journal.job.result === null) return endJob(journal);
  if (journal.launches.at(-1)?.state === 'open')
    return act([], { ...journal, launches: released(journal.launches) });
  if (journal.park !== null || launches.length > 0 || (ended && logs.length > 0))
    return explainPark(situation, journal);
  if (!situation.hasBeenWorkedOn || !isInProgress(situation)) return null;
  return act([{ type: 'remove-label', number: subject.number, label: config.inProgressLabel }], journal);
}

function explainPark(situation: Situation, journal: Journal): Act<Journal> {
  const { subject, config, launches, ended, open, period } = situation;
  const found = ended ? closedReason(ended.number) : limitReached('executor', launches, config);
  const reason = journal.park ?? found ?? `the ${config.blockedLabel} label was added`;
  const pull = open?.snapshot.pull;
  const text = parkText(
    reason,
    config.blockedLabel,
    pull && includesName(pull.labels, config.blockedLabel) ? pull.number : subject.number,
  );
  const id = `park-${period}`;
  const copies: Effect[] =
    pull && pull.number !== subject.number
      ? [{ type: 'comment', number: pull.number, body: withMarker(text, { id, kind: 'notice' }) }]
      : [];
  const unlabel: Effect[] = isInProgress(situation)
    ? [{ type: 'remove-label', number: subject.number, label: config.inProgressLabel }]
    : [];
  if (ended) unlabel.push({ type: 'remove-label', number: ended.number, label: config.needsOperatorLabel });
  return act(
    [
      ...copies,
      ...unlabel,
      notification(situation, 'parked', id, text.replace('[executor] BLOCKED', 'parked')),
      {
        type: 'comment',
        number: subject.number,
        body: withMarker(text, { id, kind: 'park', closed: ended?.number }),
      },
      warn('parked', `parked: ${reason}`, subject.number),
    ],
    { ...journal, park: null },
  );
}
