import { type Effect, say } from '../engine/effects.ts';
import { withMarker } from '../rules/protocol/marker.ts';
import type { Job } from './job.ts';
import { notification } from './notify.ts';

/** A notice on the job's own thread, after the notification that goes with it. Null once it is there. */
export function notice(
  job: Job,
  id: string,
  text: string,
  more: { answers?: string[]; isUrgent?: true },
): Effect[] | null {
  const { conversation, ref } = job;
  if (conversation?.markers.some((marker) => marker.id === id)) return null;
  const body = withMarker(`[executor] ${text}`, { id, kind: 'notice', answers: more.answers });
  const urgent = more.isUrgent ? [notification(job, 'question', id, text)] : [];
  return [...urgent, { type: 'comment', number: ref.number, body }, say('notice', text, ref.number)];
}
