// `run` of release 0.3.0 looks for a lease on the issue alone, and `pr review` books its launches on the pull
// request. So while it holds a job that has an issue, a copy of its lease stands there.

import { type Act, ask } from '../engine/loop.ts';
import type { ForgeEffect } from '../ports/forge.ts';
import { withMarker } from '../rules/protocol/marker.ts';
import type { Job } from './job.ts';
import type { Journal } from './journal.ts';
import type { LaunchRecord } from './launch-records.ts';

/** The next write that makes the copy match our lease; null when it does, or when none is needed. */
export function copyLease(job: Job, journal: Journal): Act<Journal> | null {
  const write = journal.isCopyRefused ? null : nextCopyWrite(job, journal);
  if (write === null) return null;
  return ask([{ type: 'unless-refused', write }], (isDone) =>
    isDone ? journal : { ...journal, isCopyRefused: true },
  );
}

function nextCopyWrite({ issue, lease, run }: Job, { launches }: Journal): ForgeEffect | null {
  if (issue === null || !lease.place?.isPull) return null;
  const { number } = issue.issue;
  const pull = lease.place.number;
  const copy = lease.copies.find(({ marker }) => marker?.runner === run.runner.id && marker.holds === pull);
  const held = launches.findLast(({ state }) => state === 'open');
  if (held === undefined) return copy ? { type: 'delete-comment', id: copy.id } : null;
  if (copy?.marker?.until === held.expires) return null;
  const body = withMarker(`[executor] At work on #${pull}. This note goes when the turn ends.`, {
    id: copy?.marker?.id ?? `lease-${held.id}`,
    kind: 'launches',
    runner: run.runner.id,
    holds: pull,
    until: held.expires,
    launches: [onlyHolding(held, number)],
  });
  return copy ? { type: 'edit-comment', id: copy.id, body } : { type: 'comment', number, body };
}

/** To that release this is no turn and no spend, and gives nobody the branch, even if a crash leaves it there. */
function onlyHolding({ id, task, head, period, expires }: LaunchRecord, issue: number): LaunchRecord {
  const unused = {
    role: 'reviewer',
    branch: `issue-${issue}`,
    at: 0,
    spend: null,
    wasRefused: true,
  } as const;
  return { ...unused, id, task, head, period, expires, state: 'open' };
}
