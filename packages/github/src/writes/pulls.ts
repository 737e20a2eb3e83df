import type { ForgeEffect, ForgeOutcome } from '@agent-loop/core/internal';
import * as z from 'zod';
import { type Api, parseReply } from '../http/api.ts';
import { hasStatus, isInDoubt } from '../http/reply.ts';
import { readPull, readPullsFrom } from '../reads/pulls.ts';
import type { RepositoryReader } from '../reads/repository.ts';
import { text } from '../reads/shapes.ts';
import { createOnce } from './create-once.ts';

type EffectOf<Type> = Extract<ForgeEffect, { type: Type }>;

const openedShape = z.object({ number: z.number() });
const mergeShape = z.object({ merged: z.boolean(), message: text });

/** Resolves to the pull request's number. */
export async function openPull(
  api: Api,
  { branch, base, title, body }: EffectOf<'open-pull'>,
  repository: RepositoryReader,
): Promise<number> {
  async function find(): Promise<number | undefined> {
    const pulls = await readPullsFrom(api, (await repository.known()).name, branch);
    return pulls.find(({ state }) => state === 'open')?.number;
  }

  async function create(): Promise<number> {
    try {
      const reply = await api.write('POST', 'pulls', { head: branch, base, title, body });
      return parseReply(reply, openedShape, 'pulls').number;
    } catch (error) {
      // Somebody else was quicker.
      const existing = hasStatus(error, 422) ? await find() : undefined;
      if (existing === undefined) throw error;
      return existing;
    }
  }

  return (await find()) ?? createOnce(api, create, find);
}

/** Sent once, and always with the head that was judged, so that GitHub refuses any other. */
export async function merge(api: Api, { number, head, method }: EffectOf<'merge'>): Promise<ForgeOutcome> {
  const path = `pulls/${number}/merge`;
  try {
    const answer = parseReply(
      await api.write('PUT', path, { sha: head, merge_method: method }),
      mergeShape,
      path,
    );
    return answer.merged ? { kind: 'done' } : { kind: 'declined', reason: answer.message };
  } catch (error) {
    const isDeclined = hasStatus(error, 403, 404, 405, 409, 422);
    if (!isDeclined && !isInDoubt(error)) throw error;
    const pull = (await readPull(api, number))?.pull;
    if (pull?.state === 'merged' && pull.head === head) return { kind: 'done' };
    if (isDeclined) return { kind: 'declined', reason: error.reason };
    throw error;
  }
}
