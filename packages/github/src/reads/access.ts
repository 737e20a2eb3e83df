import type { Author, PullSnapshot } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { listing, readAll } from '../http/paging.ts';
import { parsed } from '../http/reply.ts';
import { remembered } from './remember.ts';
import type { RepositoryReader } from './repository.ts';

const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];
const WRITERS_MAX_AGE_MS = 5 * 60_000;

const permissionShape = z.object({ permission: z.string() });
const collaboratorShape = z.object({
  login: z.string(),
  permissions: z.object({ push: z.boolean() }).nullish(),
});

type Authored = { author: Author };

export interface AccessReader {
  canWrite(login: string): Promise<boolean | null>;
  /** A private member of the organisation reads as an outsider. Those with write access become members again. */
  revealMembers(posts: Authored[]): Promise<void>;
  /** That for all of a snapshot's posts, and whether each person who requests changes may. */
  complete(
    posts: Pick<PullSnapshot, 'pull' | 'comments' | 'reviews' | 'inlineComments' | 'linkedIssue'>,
  ): Promise<void>;
}

export function createAccessReader(api: Api, repository: RepositoryReader): AccessReader {
  async function canWrite(username: string): Promise<boolean | null> {
    const answer = await api.ifServed(`permission of ${username}`, () =>
      parsed(api.rest.repos.getCollaboratorPermissionLevel({ ...api.at, username }), permissionShape),
    );
    return answer && ['admin', 'maintain', 'write'].includes(answer.permission);
  }

  /** One list for everybody, so that no number of strangers costs a request. */
  const readWriters = remembered(api.clock, async () => {
    const [viewer, { canPush }] = await Promise.all([repository.viewer(), repository.known()]);
    const list = listing(
      api.rest.repos.listCollaborators,
      { ...api.at, permission: 'push' },
      collaboratorShape,
    );
    const listed = (await repository.isOrganizations())
      ? await api.ifServed('collaborators', () => readAll(api, list, ({ login }) => login))
      : null;
    const writers = (listed ?? []).filter(({ permissions }) => permissions?.push).map(({ login }) => login);
    if (viewer !== null && (canPush ?? (await canWrite(viewer)))) writers.push(viewer);
    return new Set(writers.map((login) => login.toLowerCase()));
  });

  async function revealMembers(posts: Authored[]): Promise<void> {
    const outsiders = posts.flatMap(({ author }) =>
      author && !author.isBot && !INSIDERS.includes(author.association) ? author : [],
    );
    if (outsiders.length === 0) return;
    // A person's repository has no members, so plain strangers there are not worth a request.
    const areStrangers = outsiders.every(({ association }) => association !== 'CONTRIBUTOR');
    if (areStrangers && !(await repository.isOrganizations())) return;
    const writers = await readWriters('', WRITERS_MAX_AGE_MS);
    for (const author of outsiders)
      if (writers.has(author.login.toLowerCase())) author.association = 'MEMBER';
  }

  return {
    canWrite,
    revealMembers,
    async complete({ pull, comments, reviews, inlineComments, linkedIssue }) {
      const onIssue = linkedIssue ? [linkedIssue.issue, ...linkedIssue.comments] : [];
      await revealMembers([pull, ...comments, ...reviews, ...inlineComments, ...onIssue]);
      const lookUps = reviews.map(async ({ state, author }) => {
        if (state !== 'CHANGES_REQUESTED' || author === null || author.isBot) return;
        author.canWrite = author.association === 'OWNER' || (await canWrite(author.login));
      });
      await Promise.all(lookUps);
    },
  };
}
