// What only GraphQL knows of a pull request: which threads are resolved, and whether a review is still wanted.
import * as z from 'zod';
import type { Api } from '../http/api.ts';

const MAX_PAGES = 50;

const QUERY = `query ($owner: String!, $repo: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewDecision
      reviewThreads(first: 100, after: $cursor) {
        nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

const threadShape = z
  .object({
    id: z.string(),
    isResolved: z.boolean(),
    comments: z.object({ nodes: z.tuple([z.object({ fullDatabaseId: z.coerce.number() })]) }),
  })
  .transform(({ id, isResolved, comments }) => ({
    nodeId: id,
    isResolved,
    id: comments.nodes[0].fullDatabaseId,
  }));

const answerShape = z.object({
  repository: z.object({
    pullRequest: z.object({
      reviewDecision: z.string().nullable(),
      reviewThreads: z.object({
        nodes: z.array(threadShape),
        pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
      }),
    }),
  }),
});

export interface ReviewState {
  needsApproval: boolean;
  /** `id` is that of the thread's first comment. Null when there are too many to read. */
  unresolved: { id: number; nodeId: string }[] | null;
}

export async function readReviewState(api: Api, number: number): Promise<ReviewState> {
  const threads: z.infer<typeof threadShape>[] = [];
  let cursor: string | null = null;
  for (let count = 1; ; count++) {
    const answer: z.infer<typeof answerShape> = await api.graphql(
      QUERY,
      { ...api.at, number, cursor },
      answerShape,
    );
    const {
      reviewDecision,
      reviewThreads: { nodes, pageInfo },
    } = answer.repository.pullRequest;
    threads.push(...nodes);
    cursor = pageInfo.endCursor;
    if (pageInfo.hasNextPage && count < MAX_PAGES) continue;
    return {
      needsApproval: reviewDecision === 'REVIEW_REQUIRED' || reviewDecision === 'CHANGES_REQUESTED',
      unresolved: pageInfo.hasNextPage ? null : threads.filter(({ isResolved }) => !isResolved),
    };
  }
}
