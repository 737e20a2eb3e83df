import { existsSync } from 'node:fs';
import { AgentLoopError, hashText, type StoredFormat } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Context } from './context.ts';
import { openSession, type Session } from './session.ts';

const FOLDER = 'repositories';
const placeSchema = z.object({ repo: z.string(), root: z.string() });
const FORMAT: StoredFormat<Place> = { version: 1, schema: placeSchema };

/** A repository, and a folder from which its forge can be found. */
export type Place = z.infer<typeof placeSchema>;

/** Notes that this machine has run a loop there. */
export function rememberRepository({ store }: Context, place: Place): Promise<void> {
  return store.write([FOLDER, hashText(place.repo.toLowerCase())], FORMAT, place);
}

/** Each that this machine has run in, and still has a clone of. */
export async function rememberedRepositories({ store }: Context): Promise<Place[]> {
  const stored = await Promise.all(
    (await store.list([FOLDER])).map((name) => store.read([FOLDER, name], FORMAT)),
  );
  return stored.flatMap((place) => (place && existsSync(place.root) ? place : []));
}

/** The named ones, else the remembered ones and the present folder's. */
export async function findRepositories(context: Context, named: readonly string[]): Promise<Place[]> {
  const { cwd } = context;
  const known = [await rememberedRepositories(context), (await presentRepository(context)) ?? []].flat();
  const byName = new Map(known.map((place) => [place.repo.toLowerCase(), place]));
  if (named.length === 0)
    return [...byName.values()].sort((left, right) => left.repo.localeCompare(right.repo));
  const wanted = new Map(named.map((repo) => [repo.trim().toLowerCase(), repo.trim()]));
  return [...wanted].map(([name, repo]) => byName.get(name) ?? { repo, root: cwd });
}

async function presentRepository(context: Context): Promise<Place | null> {
  try {
    const { repo, checkout } = await openSession(context, {});
    return checkout && { repo, root: checkout.root };
  } catch (error) {
    // A folder that is on no forge is no reason to show nothing.
    if (error instanceof AgentLoopError) return null;
    throw error;
  }
}

export function openRepository(context: Context, { repo, root }: Place): Promise<Session> {
  return openSession({ ...context, cwd: root }, { repo });
}
