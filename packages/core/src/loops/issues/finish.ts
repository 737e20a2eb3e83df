import { type Effect, say } from '../../engine/effects.ts';
import { type Act, act } from '../../engine/loop.ts';
import { ROLES } from '../../model/roles.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import type { Job } from '../../work/job.ts';
import { BLANK_JOURNAL, type Journal } from '../../work/journal.ts';
import { notification } from '../../work/notify.ts';
import { worktreeName } from '../../work/steps/role-turn.ts';

/** Clears the labels and worktrees of a job that is over. Null once nothing is left. */
export function finish(job: Job, journal: Journal): Act<Journal> | null {
  const { issue, ended, config, ref, hasBeenWorkedOn, claims } = job;
  const isAgents = hasBeenWorkedOn || claims.length > 0 || journal.announced !== null;
  const ours = isAgents ? [config.inProgressLabel, config.needsOperatorLabel] : [];
  const unlabel = [ended, issue?.issue].flatMap((item) =>
    ours.flatMap((label): Effect | [] =>
      item && includesName(item.labels, label) ? { type: 'remove-label', number: item.number, label } : [],
    ),
  );
  if (unlabel.length === 0 && JSON.stringify(journal) === JSON.stringify(BLANK_JOURNAL)) return null;
  const removals = (journal.hasWorktrees ? ROLES : []).map((role): Effect => {
    return {
      type: 'remove',
      request: {
        name: worktreeName(role, ref.number),
        leftovers: role === 'executor' ? 'keep' : 'discard',
      },
    };
  });
  const news =
    ended?.state === 'merged'
      ? [
          notification(job, 'merged', ended.head, `merged: ${ended.title}`),
          say('merged', 'merged', ended.number),
        ]
      : [];
  return act([...removals, ...news, ...unlabel], BLANK_JOURNAL);
}
