import type { PullSnapshot } from '@agent-loop/core/internal';
import type { Api } from '../http/api.ts';
import { type ChecksReading, readChecks } from './checks.ts';
import { createStartExaminer } from './jobs.ts';
import { isWholeRun } from './join-runs.ts';
import { isCommit, pushOfHead, readPushes } from './pushes.ts';
import type { PullReading } from './shapes.ts';
import type { SharedLists } from './shared-lists.ts';

/** The checks of the head before matter only while those of a new head may still be coming. */
const NEW_HEAD_MS = 24 * 3_600_000;

interface OfHead extends Pick<PullSnapshot, 'headArrivedAt' | 'previousChecks'> {
  reading: ChecksReading | null;
  /** The commit that `previousChecks` are of. */
  previousHead: string | undefined;
}

/** Reads a head's arrival and checks. The checks of `likelyPrevious` are asked for along with the rest. */
export function createHeadReader(
  api: Api,
  lists: SharedLists,
): (of: PullReading, likelyPrevious?: string) => Promise<OfHead> {
  const markUnstarted = createStartExaminer(api);

  return async (of, likelyPrevious) => {
    const { pull } = of;
    const listedPush = pull.isFork ? undefined : pushOfHead((await lists.pushesTo(pull.branch)) ?? [], pull);
    const listedRuns = listedPush && (await lists.workflowRuns(pull.head, listedPush.timestamp));
    const readChecksOf = async (commit?: string): Promise<ChecksReading | null> =>
      commit === undefined ? null : readChecks(api, commit);
    const [push, reading, ofLikely] = await Promise.all([
      listedPush ?? readPushes(api, of).then((pushes) => pushOfHead(pushes, pull)),
      readChecks(api, pull.head, listedRuns),
      readChecksOf(likelyPrevious),
    ]);
    const isNew = push !== undefined && isCommit(push.before) && api.now() - push.timestamp < NEW_HEAD_MS;
    const previousHead = isNew ? push.before : undefined;
    const previous = previousHead === likelyPrevious ? ofLikely : await readChecksOf(previousHead);
    return {
      headArrivedAt: push?.timestamp ?? null,
      previousHead,
      previousChecks: previous?.checks.filter((check) => !isWholeRun(check)) ?? [],
      reading: reading && { ...reading, checks: await markUnstarted(reading.checks) },
    };
  };
}
