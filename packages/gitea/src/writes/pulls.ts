import { type ForgeEffect, type ForgeOutcome, findOpenedPull } from '@agent-loop/core/internal';
import { createOnce, hasStatus, isInDoubt } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, parseReply } from '../http/api.ts';
import { isFrom, readOpenPulls, readPull, readRecentlyClosed } from '../reads/pulls.ts';

/** While Gitea checks for conflicts it refuses a merge, in the same words as for a conflict. */
const CHECKING = /try again later/i;
const MERGE_PAUSES_MS = [500, 1000, 2000, 4000];

const openedShape = z.object({ number: z.number() });

type EffectOf<Type> = Extract<ForgeEffect, { type: Type }>;

/** Resolves to the pull request's number. */
export async function openPull(
  api: Api,
  { branch, base, title, body }: EffectOf<'open-pull'>,
): Promise<number> {
  async function find(): Promise<number | undefined> {
    // In this order, one that is closed meanwhile is still seen.
    const pulls = [...(await readOpenPulls(api)), ...(await readRecentlyClosed(api))];
    return findOpenedPull(pulls.filter(isFrom(branch)), body)?.number;
  }

  async function create(): Promise<number> {
    try {
      const reply = await api.write('POST', 'pulls', { head: branch, base, title, body });
      return parseReply(reply, openedShape).number;
    } catch (error) {
      const rival = hasStatus(error, 409) ? await find() : undefined;
      if (rival === undefined) throw error;
      return rival;
    }
  }

  return (await find()) ?? createOnce(api, create, find);
}

/** Always with the head that was judged, so that Gitea refuses any other. */
export async function merge(
  api: Api,
  effect: EffectOf<'merge'>,
  [pauseMs, ...laterPauses] = MERGE_PAUSES_MS,
): Promise<ForgeOutcome> {
  const { number, head, method } = effect;
  try {
    await api.write('POST', `pulls/${number}/merge`, { Do: method, head_commit_id: head });
    return { kind: 'done' };
  } catch (error) {
    const isDeclined = hasStatus(error, 403, 404, 405, 409, 422);
    if (!isDeclined && !isInDoubt(error)) throw error;
    const pull = (await readPull(api, number))?.pull;
    if (pull?.state === 'merged' && pull.head === head) return { kind: 'done' };
    if (!isDeclined) throw error;
    if (!CHECKING.test(error.reason) || pull?.head !== head)
      return { kind: 'declined', reason: error.reason };
    if (pauseMs === undefined)
      return { kind: 'declined', reason: 'it conflicts, or Gitea is still checking that' };
    await api.clock.sleep(pauseMs);
    return merge(api, effect, laterPauses);
  }
}
