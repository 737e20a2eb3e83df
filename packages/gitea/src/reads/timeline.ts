import { parseJson, text, time } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { listOf } from './shapes.ts';

const eventShape = z.object({
  type: z.string(),
  body: text,
  review_id: z.number().catch(0),
  created_at: time,
});
const pushShape = z.object({ is_force_push: z.boolean(), commit_ids: listOf(z.string()) });

export type TimelineEvent = z.infer<typeof eventShape>;

/** Oldest first. Asked for without a page it comes whole; a page loses its hidden events, and can look like the end. */
export function readTimeline(api: Api, number: number): Promise<TimelineEvent[]> {
  return api.get(`issues/${number}/timeline`, listOf(eventShape));
}

export function wasReopened(timeline: TimelineEvent[]): boolean {
  return timeline.some(({ type }) => type === 'reopen');
}

/** When the server took in the head, and the head before it. Null unless the last push that it lists brought it. */
export function arrivalOf(head: string, timeline: TimelineEvent[]): { at: number; previous?: string } | null {
  const pushes = timeline.filter(({ type }) => type === 'pull_push');
  // A forced push lists the old head and the new one, and any other its commits.
  const heads = pushes.flatMap(({ body }) => {
    const push = pushShape.safeParse(parseJson(body)).data;
    return push?.is_force_push ? push.commit_ids : push?.commit_ids.at(-1);
  });
  const at = pushes.at(-1)?.created_at;
  if (at === undefined || heads.at(-1) !== head) return null;
  return { at, previous: heads.findLast((commit) => commit !== head) };
}
