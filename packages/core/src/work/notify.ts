import type { Effect } from '../engine/effects.ts';
import type { Notification } from '../ports/machine.ts';
import { type Job, threadOf, urlOf } from './job.ts';

/** The same event and id are sent once. It goes before its post, as another machine that finds the post sends none. */
export function notification(job: Job, event: Notification['event'], id: string, text: string): Effect {
  const subject = `${job.run.repo}#${threadOf(job)}`;
  return {
    type: 'notify',
    notification: { id: `${event} ${subject} ${id}`, event, text: `${subject}: ${text}`, url: urlOf(job) },
  };
}
