import type { Forge, Pull } from '@agent-loop/core/internal';
import { unless } from '@agent-loop/rest';
import { type Api, encodePath, orAbsent } from '../http/api.ts';
import { readAll } from '../http/paging.ts';
import type { Access } from './access.ts';
import { type RepositoryReader, readRef } from './repository.ts';
import { type PullReading, pullShape } from './shapes.ts';

const RECENTLY_CLOSED = 100;
const TOO_LARGE = 413;

const LISTING = { path: 'pulls', item: pullShape, keyOf: ({ pull }: PullReading): number => pull.number };

export async function readPull(api: Api, number: number): Promise<PullReading | null> {
  const reading = await orAbsent(api.get(`pulls/${number}`, pullShape));
  if (reading === null || reading.pull.state === 'open') return reading;
  // Gitea shows the branch's tip, although it may have moved on since the merge.
  const head = (await readRef(api, `pull/${number}/head`)) ?? reading.pull.head;
  return { ...reading, pull: { ...reading.pull, head } };
}

export async function readOpenPulls(api: Api): Promise<Pull[]> {
  const listed = await readAll(api, { ...LISTING, query: { state: 'open', sort: 'oldest' } });
  return inOrder(listed.map(({ pull }) => pull));
}

export async function readRecentlyClosed(api: Api): Promise<Pull[]> {
  const query = { state: 'closed', sort: 'recentupdate' };
  const listed = await readAll(api, { ...LISTING, query, enough: RECENTLY_CLOSED });
  return listed.slice(0, RECENTLY_CLOSED).map(({ pull }) => pull);
}

function inOrder(pulls: Pull[]): Pull[] {
  const distinct = new Map(pulls.map((pull) => [pull.number, pull]));
  return [...distinct.values()].sort((left, right) => left.number - right.number);
}

export function isFrom(branch: string): (pull: Pull) => boolean {
  return (pull) => pull.branch === branch && !pull.isFork;
}

export function createPullReader(
  api: Api,
  repository: RepositoryReader,
  access: Access,
): Pick<Forge, 'openPulls' | 'recentlyClosedPulls' | 'pullsFrom' | 'pull'> {
  async function vouched(pulls: Pull[]): Promise<Pull[]> {
    await access.vouchFor(pulls);
    return pulls;
  }

  return {
    openPulls: async () => vouched(await readOpenPulls(api)),
    recentlyClosedPulls: async () => vouched(await readRecentlyClosed(api)),
    /** No list can be filtered by branch. Of those that were closed long ago, the server finds one. */
    async pullsFrom(branch) {
      const base = encodeURIComponent((await repository.known()).defaultBranch);
      // In this order, one that is closed meanwhile is still seen.
      const open = await readOpenPulls(api);
      const [closed, named] = await Promise.all([
        readRecentlyClosed(api),
        orAbsent(api.get(`pulls/${base}/${encodePath(branch)}`, pullShape)),
      ]);
      return vouched(inOrder([...open, ...closed, ...(named ? [named.pull] : [])].filter(isFrom(branch))));
    },
    async pull(number) {
      const reading = await readPull(api, number);
      await access.vouchFor(reading ? [reading.pull] : []);
      return reading?.pull ?? null;
    },
  };
}

export async function readDiff(api: Api, number: number): Promise<string | null> {
  return (await unless([404, TOO_LARGE], api.read(`pulls/${number}.diff`)))?.text ?? null;
}
