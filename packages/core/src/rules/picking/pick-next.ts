import type { Forge } from '../../ports/forge.ts';
import type { Config } from '../config/config.ts';
import { oneLine } from '../text/characters.ts';
import type { Queue } from './queue.ts';
import { readQueue } from './read-queue.ts';
import { findResumable } from './resume.ts';

/** `pick-next`'s flags. */
export interface PickOptions {
  milestone?: string;
  inProgressLabel?: string;
  blockedLabel?: string;
  skip?: number[];
  clone?: string;
}

/** The line that `pick-next` prints, and its notes on issues that can never start. */
export async function pickNext(
  forge: Forge,
  config: Config,
  options: PickOptions,
): Promise<{ line: string; notes: string[] }> {
  const { milestone, skip, clone } = options;
  const { inProgressLabel = config.inProgressLabel, blockedLabel = config.blockedLabel } = options;
  const rules = { ...config, inProgressLabel, blockedLabel };

  const unfinished = clone === undefined ? null : await findResumable(forge, rules, { clone, skip });
  if (unfinished) return { line: `RESUME:${unfinished.issue} PR:${unfinished.pull}`, notes: [] };
  const queue = await readQueue(forge, rules, { milestone, skip, limit: 1 });
  return { line: lineFor(queue), notes: queue.notes };
}

function lineFor({ startable: [issue], milestone }: Queue): string {
  if (issue) return `ISSUE:${issue.number}`;
  if (milestone === null) return 'NONE';
  if (milestone.kind === 'move-on') return `MOVE_ON ${oneLine(milestone.title)}`;
  return `WAIT:${milestone.blocker} PR:${milestone.pull ?? 'none'}`;
}
