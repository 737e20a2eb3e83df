import type { RunnersLaunch } from '../../work/launch-records.ts';
import { turnIdOf } from './read-history.ts';
import type { StatusItem } from './status.ts';

/** Two processes can judge the forge's clock a second apart. */
const CLOCK_TOLERANCE_MS = 2000;

/** A turn that was launched on this machine, by a process that is gone. `startedAt` is by the forge's clock. */
export interface OrphanedTurn {
  briefId: string;
  startedAt: number;
}

/**
 * Its lease says that it is at work until that ends, and this machine knows better. A restart books the launch's
 * end before all else, so a launch that has none, or a later one, is not taken for the dead process's.
 */
export function markOrphaned(
  item: StatusItem,
  launches: readonly RunnersLaunch[],
  turn: OrphanedTurn | null,
): StatusItem {
  const launch = launches.findLast(({ state, spend }) => state === 'open' && spend === null);
  const isOrphaned =
    turn &&
    launch &&
    turnIdOf(launch.id) === turnIdOf(turn.briefId) &&
    launch.at <= turn.startedAt + CLOCK_TOLERANCE_MS;
  if (!isOrphaned) return item;
  const command = item.loop === 'pr-review' ? `pr review ${item.pr}` : 'run';
  const message = `${launch.task}, which was cut off when its process ended; \`agent-loop ${command}\` carries on`;
  return { ...item, state: 'silent', message };
}
