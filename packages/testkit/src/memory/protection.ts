import type { BranchRules, PullSnapshot } from '@agent-loop/core/internal';
import type { PullRecord, RepoState } from './state.ts';

export interface Protection extends Partial<Omit<BranchRules, 'isPartial'>> {
  /** No commit here is signed, so this blocks every merge, by a rule that a snapshot does not show. */
  mustBeSigned?: boolean;
}

type Protected = Pick<
  PullSnapshot,
  'mergeState' | 'branchRules' | 'behindBy' | 'unresolvedThreads' | 'needsApproval'
>;

export function commitsBehind(state: RepoState, commit: string, base: string): number | null {
  const tip = state.head(base);
  if (tip === null || !state.commits.has(commit)) return null;
  const own = state.commits.history(commit);
  return [...state.commits.history(tip)].filter((id) => !own.has(id)).length;
}

/** What a snapshot says of the base's rules. As on GitHub, `blocked` hides `behind`. */
export function protectionOf(
  state: RepoState,
  { item, reviews, inlineComments, drafts }: PullRecord,
): Protected {
  const protection = state.protections.get(item.base);
  if (!protection) return {};
  const {
    requiredChecks = [],
    requiredApprovals = 0,
    mustBeUpToDate = false,
    mustResolveThreads = false,
  } = protection;
  const results = new Map(state.checks.get(item.head)?.map((check) => [check.name, check.state]));
  const verdicts = reviews.filter(
    ({ id, state, author }) => state !== 'COMMENTED' && author?.canWrite && !drafts.has(id),
  );
  const newest = [...new Map(verdicts.map((review) => [review.author?.login, review.state])).values()];
  const needsApproval = newest.filter((verdict) => verdict === 'APPROVED').length < requiredApprovals;
  const unresolvedThreads = inlineComments
    .filter(({ id, inReplyTo }) => inReplyTo === null && !state.resolvedThreads.has(id))
    .map(({ id }) => id);
  const behindBy = commitsBehind(state, item.head, item.base);
  const isBlocked =
    protection.mustBeSigned ||
    needsApproval ||
    requiredChecks.some((name) => !['passed', 'skipped'].includes(results.get(name) ?? '')) ||
    (mustResolveThreads && unresolvedThreads.length > 0);
  const unblocked = mustBeUpToDate && behindBy ? 'behind' : 'clear';
  return {
    mergeState: isBlocked ? 'blocked' : unblocked,
    branchRules: { requiredChecks, requiredApprovals, mustBeUpToDate, mustResolveThreads, isPartial: false },
    ...(mustBeUpToDate && { behindBy }),
    ...(mustResolveThreads && { unresolvedThreads }),
    ...(isBlocked && { needsApproval }),
  };
}
