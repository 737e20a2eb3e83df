import { OutsideCallError, RefusalError } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { readReviewState } from '../reads/review-state.ts';

const RESOLVE = 'mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }';

export function createThreadResolver(api: Api): (pull: number, thread: number) => Promise<void> {
  /** A thread keeps its node id, so one reading serves a row of them. */
  let nodeIds = new Map<number, string>();

  return async (pull, thread) => {
    try {
      if (!nodeIds.has(thread)) {
        const { unresolved } = await readReviewState(api, pull);
        nodeIds = new Map(unresolved?.map(({ id, nodeId }) => [id, nodeId]));
      }
      const id = nodeIds.get(thread);
      nodeIds.delete(thread);
      if (id !== undefined) await api.graphql(RESOLVE, { id }, z.unknown());
    } catch (error) {
      if (!(error instanceof OutsideCallError) || error.failure !== 'refused') throw error;
      throw new RefusalError(
        error.message,
        'resolve the thread yourself, or let the token write contents and pull requests',
      );
    }
  };
}
