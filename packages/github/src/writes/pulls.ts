import { type ForgeEffect, type ForgeOutcome, findOpenedPull } from '@agent-loop/core/internal';
import { createOnce, hasStatus, isInDoubt, text } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { parsed } from '../http/reply.ts';
import { REPEATABLE } from '../http/transport.ts';
import { readPull, readPullsFrom } from '../reads/pulls.ts';
import type { RepositoryReader } from '../reads/repository.ts';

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
    return findOpenedPull(pulls, body)?.number;
  }

  async function create(): Promise<number> {
    try {
      return (
        await parsed(api.rest.pulls.create({ ...api.at, head: branch, base, title, body }), openedShape)
      ).number;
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
  try {
    const answer = await parsed(
      api.rest.pulls.merge({ ...api.at, pull_number: number, sha: head, merge_method: method }),
      mergeShape,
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

export async function editPull(
  api: Api,
  number: number,
  { title, body }: { title?: string; body?: string },
): Promise<void> {
  await api.rest.pulls.update({ ...api.at, ...REPEATABLE, pull_number: number, title, body });
}
