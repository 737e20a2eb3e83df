import { ROLES, type Role } from '../../model/roles.ts';
import type { allLaunches } from '../../work/launch-records.ts';
import type { StatusItem } from './status.ts';

/** A runner that is alive takes a turn within seconds. This also allows for a timer that starts one. */
const SILENT_AFTER_MS = 10 * 60_000;

/** Marks the turns that their role has left untaken while none of its runners was busy with other work. */
export function markSilence(
  items: StatusItem[],
  launches: ReturnType<typeof allLaunches>,
  now: number,
): StatusItem[] {
  const busy = launches.filter(
    ({ state, expires, at }) => (state === 'open' && expires > now) || at > now - SILENT_AFTER_MS,
  );
  const isAlive = (role: Role): boolean =>
    launches.some((known) => known.role === role && busy.some(({ runner }) => runner === known.runner));
  const absent: StatusItem['turn'][] = ROLES.filter((role) => !isAlive(role));
  return items.map((item) => {
    const isOverdue = item.since !== null && Date.parse(item.since) <= now - SILENT_AFTER_MS;
    const isSilent = item.state === 'waiting' && isOverdue && absent.includes(item.turn);
    return isSilent ? { ...item, state: 'silent' } : item;
  });
}
