import type { Api } from '../http/api.ts';
import { type Page, watchPage } from '../http/paging.ts';
import type { WorkflowRun } from './check-shapes.ts';
import { workflowRunListing } from './checks.ts';

/** The commit of each run, by all that can change in the run. */
function digest({ items }: Page<WorkflowRun>): Map<string, string> {
  return new Map(items.map((run) => [`${run.id} ${run.status} ${run.conclusion}`, run.head_sha]));
}

/**
 * The commits whose workflow runs changed since the last call. A check moves nothing on its pull request.
 * Runs are listed by their first start, so an old one that fails when it is rerun shows only among the failed.
 */
export function watchWorkflowRuns(api: Api): () => Promise<string[]> {
  const lists = [{}, { status: 'failure' } as const].map((filter) =>
    watchPage(workflowRunListing(api, filter), digest),
  );
  let seen: Map<string, string> | undefined;
  return async () => {
    const pages = await api.ifServed('latest workflow runs', () => Promise.all(lists.map((read) => read())));
    const present = new Map((pages ?? []).flatMap((page) => [...page]));
    const before = seen ?? present;
    seen = present;
    return [...present].filter(([state]) => !before.has(state)).map(([, commit]) => commit);
  };
}
