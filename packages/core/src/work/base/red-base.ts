import type { Effect } from '../../engine/effects.ts';
import { hashText } from '../../rules/protocol/marker.ts';
import type { Gate } from '../gates.ts';

export function keyOfGateRun(commit: string, gates: readonly Gate[]): string {
  return hashText(JSON.stringify([commit, gates]));
}

/** One notification for each `keyOfGateRun`, whichever job comes upon it first. */
export function redBaseNotice(repo: string, branch: string, key: string): Effect {
  const text = `${repo}: install or a gate fails on ${branch}, so no issue is claimed and no merge with it is judged`;
  return {
    type: 'notify',
    notification: { id: `stalled ${repo} ${key}`, event: 'stalled', text, url: null },
  };
}
