// Gitea has no author association, so one is made from write access.
import { type Author, includesName } from '@agent-loop/core/internal';
import { hasStatus, unless } from '@agent-loop/rest';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { ScopeError } from '../http/failures.ts';
import type { RepositoryReader } from './repository.ts';
import { listOf, loginShape } from './shapes.ts';

const WRITING = ['write', 'admin', 'owner'];
/** How a repository that no organisation owns answers for its teams. */
const NO_TEAMS = 405;

const permissionShape = z.object({ permission: z.string() });
const teamShape = z
  .object({ id: z.number(), permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() })
  .transform(({ id, permission, units_map }) => ({
    id,
    canWrite: WRITING.includes(units_map?.['repo.code'] ?? permission) || permission === 'admin',
  }));

type Team = z.infer<typeof teamShape>;

export interface Access {
  /** Null when the token may not find out. */
  canWrite(login: string): Promise<boolean | null>;
  /** Gives each author the association that their access earns. Nothing is remembered, so a removal counts at once. */
  vouchFor(items: readonly { author: Author }[]): Promise<void>;
}

export function createAccess(api: Api, repository: RepositoryReader, botNames: readonly string[]): Access {
  let hasTeams = true;

  /** Null when the token may not see them. */
  async function readTeams(): Promise<Team[] | null> {
    try {
      return hasTeams ? await api.get('teams', listOf(teamShape)) : [];
    } catch (error) {
      if (hasStatus(error, 403, 404)) return null;
      if (!hasStatus(error, NO_TEAMS)) throw error;
      hasTeams = false;
      return [];
    }
  }

  /** The permission that Gitea reports leaves out a team's, and a team's members need `read:organization`. */
  async function askFor(login: string, teams: Team[] | null): Promise<boolean | null> {
    const name = encodeURIComponent(login);
    const own = await unless([403, 404], api.get(`collaborators/${name}/permission`, permissionShape));
    if (WRITING.includes(own?.permission ?? '')) return true;
    try {
      for (const { id } of teams?.filter(({ canWrite }) => canWrite) ?? []) {
        if (await unless([404], api.get(`/teams/${id}/members/${name}`, loginShape))) return true;
      }
    } catch (error) {
      if (error instanceof ScopeError || hasStatus(error, 403)) return null;
      throw error;
    }
    return own && teams ? false : null;
  }

  /** Whoever may write can be assigned, and so can the members of a team that only reads. */
  async function accessOf(logins: string[]): Promise<Map<string, boolean | null>> {
    const [viewer, { canPush }] = await Promise.all([repository.viewer(), repository.known()]);
    const isSelf = (login: string): boolean => canPush === true && includesName([viewer], login);
    if (logins.every(isSelf)) return new Map(logins.map((login) => [login, true]));
    const [assignable, teams] = await Promise.all([api.get('assignees', listOf(loginShape)), readTeams()]);

    async function answerFor(login: string): Promise<boolean | null> {
      if (isSelf(login)) return true;
      if (!includesName(assignable, login)) return false;
      return teams?.every(({ canWrite }) => canWrite) || askFor(login, teams);
    }
    return new Map(await Promise.all(logins.map(async (login) => [login, await answerFor(login)] as const)));
  }

  /** Anybody could register a bot's name, but only an admin can let it in. */
  async function isAdmittedBot({ login, canWrite }: NonNullable<Author>): Promise<boolean> {
    if (!includesName(botNames, login)) return false;
    return canWrite || (await unless([403, 404], api.read(`collaborators/${login}`))) !== null;
  }

  return {
    canWrite: async (login) => (await accessOf([login])).get(login) ?? null,
    async vouchFor(items) {
      const people = items.flatMap(({ author }) => (author && !author.isBot ? author : []));
      if (people.length === 0) return;
      const access = await accessOf([...new Set(people.map(({ login }) => login))]);
      const owner = (await repository.known()).name.split('/', 1);
      async function vouch(author: NonNullable<Author>): Promise<void> {
        author.canWrite = access.get(author.login) ?? null;
        if (await isAdmittedBot(author))
          Object.assign(author, { login: `${author.login}[bot]`, isBot: true });
        else if (author.canWrite)
          author.association = includesName(owner, author.login) ? 'OWNER' : 'COLLABORATOR';
      }
      await Promise.all(people.map(vouch));
    },
  };
}
