import { commitsBetween } from '../git/history.ts';
import { canWrite } from '../users.ts';
import { isPassing, latestRuns, latestStatuses } from './checks.ts';
import type { InlineCommentRecord, PullRecord } from './records.ts';
import type { RepoState } from './repo-state.ts';

/** `mergeable_state` of a pull request that has no conflict. Only one state shows, so `blocked` hides `behind`. */
export function mergeStateOf(repo: RepoState, pull: PullRecord): 'blocked' | 'behind' | 'unstable' | 'clean' {
  const rules = repo.protections.get(pull.base) ?? {};
  const results = checkResults(repo, pull.head);
  const isBlocked =
    rules.mustBeSigned ||
    rules.requiredChecks?.some((name) => !results.get(name)) ||
    (reviewDecisionOf(repo, pull) ?? 'APPROVED') !== 'APPROVED' ||
    (rules.mustResolveThreads && threadsOf(pull).some((thread) => !thread.isResolved));
  if (isBlocked) return 'blocked';
  const base = repo.branches.get(pull.base) ?? pull.baseCommit;
  if (rules.mustBeUpToDate && commitsBetween(repo.git, pull.head, base).length > 0) return 'behind';
  return [...results.values()].every(Boolean) ? 'clean' : 'unstable';
}

/** Null where no review is required. Only the last verdict of each person with write access counts. */
export function reviewDecisionOf(repo: RepoState, pull: PullRecord): string | null {
  const required = repo.protections.get(pull.base)?.requiredApprovals ?? 0;
  if (required === 0) return null;
  const verdicts = pull.reviews.filter(
    ({ state, author }) => state !== 'COMMENTED' && state !== 'PENDING' && canWrite(author),
  );
  const last = [...new Map(verdicts.map(({ author, state }) => [author, state])).values()];
  if (last.includes('CHANGES_REQUESTED')) return 'CHANGES_REQUESTED';
  return last.filter((state) => state === 'APPROVED').length >= required ? 'APPROVED' : 'REVIEW_REQUIRED';
}

/** The first comment of each thread. */
export function threadsOf(pull: PullRecord): InlineCommentRecord[] {
  return pull.inlineComments.filter(
    ({ inReplyTo, review }) => inReplyTo === null && review.state !== 'PENDING',
  );
}

/** Whether the newest check of each name passes. */
function checkResults(repo: RepoState, commit: string): Map<string, boolean> {
  const runs = (repo.suites.get(commit) ?? []).flatMap(latestRuns);
  return new Map([
    ...runs.map((run) => [run.name, isPassing(run)] as const),
    ...latestStatuses(repo, commit).map(({ context, state }) => [context, state === 'success'] as const),
  ]);
}
