// Keeping the operator informed: the needs-operator label, MERGE_READY and notifications.

import { type Effect, say, warn } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import type { Conversation } from '../../rules/protocol/conversation.ts';
import { hashText, withMarker } from '../../rules/protocol/marker.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { testedBase } from '../../work/base/base-need.ts';
import type { Job, OpenPull } from '../../work/job.ts';
import type { Journal } from '../../work/journal.ts';
import type { Need } from '../../work/need.ts';
import { notification } from '../../work/notify.ts';
import { summarise } from '../../work/summarise.ts';
import { notReadyText } from '../../work/wording.ts';

/** Every push to the base makes mergeability unknown for a moment. That alone moves no label. */
const LAG_PATIENCE_MS = 30_000;

/** The changes that were flagged when the head was approved. */
export function flagsOf({ markers }: Conversation, head: string): string[] {
  const flags = markers.findLast((marker) => marker.head === head && Array.isArray(marker.flags))?.flags;
  return Array.isArray(flags) ? flags.map(String) : [];
}

/** The next write that makes needs-operator be on exactly when the turn is the operator's. */
export function syncOperatorLabel(job: Job, journal: Journal, need: Need): Act<Journal> | null {
  const { issue, open, config, hasBeenWorkedOn, now } = job;
  const label = config.needsOperatorLabel;
  const isWanted = need.kind === 'parked' || (need.kind === 'wait' && need.on === 'operator');
  if (issue && hasBeenWorkedOn && includesName(issue.issue.labels, label) !== (isWanted && !open)) {
    return act(
      [{ type: isWanted && !open ? 'add-label' : 'remove-label', number: issue.issue.number, label }],
      journal,
    );
  }
  if (!open || includesName(open.snapshot.pull.labels, label) === isWanted) return null;
  const agentPosts = open.conversation.timeline.filter(
    (post) => post.role !== null && post.place !== 'issue',
  );
  if (agentPosts.length === 0 && !hasBeenWorkedOn) return null;
  const isBriefLag =
    open.reasons.every(({ code }) => code === 'mergeability-unknown') &&
    now < (journal.laggingSince ?? now) + LAG_PATIENCE_MS;
  if (!isWanted && isBriefLag) return null;

  // A 0.2 agent has its own idea of the label. We set it once for each state, and then let it be.
  const { number, head } = open.snapshot.pull;
  const state = hashText(JSON.stringify([head, isWanted, open.reasons.map(({ message }) => message)]));
  if (journal.labelledFor === state && agentPosts.some((post) => post.marker === null)) return null;
  const effects = isWanted ? handOver(job, need, state) : takeBack(open, state);
  return act([...effects, { type: isWanted ? 'add-label' : 'remove-label', number, label }], {
    ...journal,
    labelledFor: state,
  });
}

function handOver(job: Job, need: Need, state: string): Effect[] {
  const { open } = job;
  // Being ready, being parked and a question have notifications of their own.
  const isToldElsewhere = need.kind !== 'wait' || open?.ready || open?.conversation.questions.length;
  return isToldElsewhere ? [] : [notification(job, 'stalled', state, `needs you: ${need.reason}`)];
}

function takeBack({ snapshot, conversation, reasons }: OpenPull, state: string): Effect[] {
  const { number, head } = snapshot.pull;
  const calls = ['approve', 'void', 'question', 'park'];
  const lastCall = conversation.timeline
    .map((post) => (post.marker?.kind === 'park' ? 'park' : post.kind))
    .findLast((kind) => calls.includes(kind));
  // After a question or a park the label did not mean "ready". Findings say why themselves, and a 0.2
  // executor would take our notice for their answer.
  if ((lastCall !== 'approve' && lastCall !== 'void') || conversation.findings.length > 0) return [];
  const why = summarise(reasons);
  const body = withMarker(notReadyText(why), { id: `not-ready-${state}`, kind: 'notice', head });
  return [{ type: 'comment', number, body }, say('not-ready', `not ready: ${why}`, number)];
}

/** Prints `MERGE_READY` once for each start, and again after each time that it stopped being true. */
export function announceReady(job: Job, journal: Journal): Act<Journal> | null {
  const { open, run } = job;
  if (!open?.ready) return journal.announced === null ? null : act([], { ...journal, announced: null });
  const { number, head, url, title } = open.snapshot.pull;
  const subject = [head, testedBase(job) ?? []].flat().join(' ');
  const announced = `${run.startId} ${subject}`;
  if (journal.announced === announced) return null;
  const message = `MERGE_READY #${number} ${url}`;
  const signal: Effect = {
    type: 'report',
    report: { level: 'signal', event: 'merge-ready', number, message },
  };
  const flags = flagsOf(open.conversation, head).map((flag) => `flagged: ${flag}`);
  const notes = open.notes.map(({ message }) => message);
  return act(
    [
      ...notes.map((note) => say('ready-note', note, number)),
      ...flags.map((flag) => warn('flagged', flag, number)),
      // A pass on a newer base is news, but it never stopped being ready.
      ...(journal.announced?.startsWith(`${run.startId} ${head}`) ? [] : [signal]),
      notification(job, 'ready', subject, [`ready to merge: ${title}`, ...notes, ...flags].join('\n')),
    ],
    { ...journal, announced, labelledFor: null },
  );
}
