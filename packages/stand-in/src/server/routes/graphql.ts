// No GraphQL engine: a request is known by the field that it names, and gets a fixed selection.
import * as z from 'zod';
import { timestampOrNull } from '../clock.ts';
import { type Json, jsonReply, type Reply } from '../http/exchange.ts';
import { reviewDecisionOf, threadsOf } from '../state/protection.ts';
import type { RepoState } from '../state/repo-state.ts';
import { canWrite, type User } from '../users.ts';

const PAGE_SIZE = 100;

const requestSchema = z.object({
  query: z.string(),
  variables: z
    .object({
      owner: z.string(),
      repo: z.string(),
      number: z.number(),
      cursor: z.string().nullable(),
      id: z.string(),
    })
    .partial(),
});
type Variables = z.infer<typeof requestSchema>['variables'];

export function graphql(repos: RepoState[], body: unknown, user: User): Reply {
  const { query, variables } = requestSchema.parse(body);
  if (query.includes('resolveReviewThread')) return resolveThread(repos, variables, user);
  if (query.includes('reviewThreads')) return reviewThreads(repos, variables);
  if (query.includes('lastEditedAt')) return lastEdit(repos, variables);
  return failure('UNPROCESSABLE', 'The stand-in does not know this query');
}

function reviewThreads(repos: RepoState[], { owner, repo: name, number = 0, cursor }: Variables): Reply {
  const repo = repos.find(({ settings }) => settings.name.toLowerCase() === `${owner}/${name}`.toLowerCase());
  if (repo === undefined) return failure('NOT_FOUND', 'Could not resolve to a Repository');
  const pull = repo.pull(number);
  const threads = threadsOf(pull);
  const end = Number(cursor ?? 0) + PAGE_SIZE;
  const nodes = threads.slice(end - PAGE_SIZE, end).map(({ id, isResolved = false }) => ({
    id: `T_${id}`,
    isResolved,
    comments: { nodes: [{ fullDatabaseId: String(id) }] },
  }));
  const pageInfo = { hasNextPage: end < threads.length, endCursor: String(end) };
  const pullRequest = { reviewDecision: reviewDecisionOf(repo, pull), reviewThreads: { nodes, pageInfo } };
  return answer({ repository: { pullRequest } });
}

function resolveThread(repos: RepoState[], { id }: Variables, user: User): Reply {
  const threads = repos.flatMap((repo) => repo.pulls().flatMap(threadsOf));
  const thread = threads.find((candidate) => `T_${candidate.id}` === id);
  if (thread === undefined) return failure('NOT_FOUND', 'Could not resolve to a node');
  if (!canWrite(user)) return failure('FORBIDDEN', 'Resource not accessible by personal access token');
  thread.isResolved = true;
  return answer({ resolveReviewThread: { thread: { id } } });
}

function lastEdit(repos: RepoState[], { id = '' }: Variables): Reply {
  const comment = repos.map((repo) => repo.comments.get(Number(id.replace('N_', '')))).find(Boolean);
  if (comment === undefined) return failure('NOT_FOUND', 'Could not resolve to a node');
  return answer({ node: { lastEditedAt: timestampOrNull(comment.editedAt ?? null) } });
}

function answer(data: Json): Reply {
  return jsonReply({ data });
}

/** GraphQL fails with a 200. */
function failure(type: string, message: string): Reply {
  return jsonReply({ data: null, errors: [{ type, message }] });
}
