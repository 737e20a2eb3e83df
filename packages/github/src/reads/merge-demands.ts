import type { BranchRules, PullSnapshot } from '@agent-loop/core/internal';
import { type Api, nullIfRefused } from '../http/api.ts';
import { readCommitsBehind } from './repository.ts';
import { readReviewState } from './review-state.ts';
import type { PullReading } from './shapes.ts';

type Demands = Pick<PullSnapshot, 'branchRules' | 'behindBy' | 'unresolvedThreads' | 'needsApproval'>;
type Reviews = Pick<PullSnapshot, 'reviews' | 'inlineComments'>;

const MERGE_STATES: Record<string, PullSnapshot['mergeState']> = {
  clean: 'clear',
  has_hooks: 'clear',
  unstable: 'clear',
  behind: 'behind',
  blocked: 'blocked',
};

export function mergeStateOf({ mergeState }: PullReading): PullSnapshot['mergeState'] {
  return MERGE_STATES[mergeState];
}

/** How the pull request stands against its base's rules. A base without rules costs no request. */
export async function readMergeDemands(
  api: Api,
  reading: PullReading,
  branchRules: BranchRules | undefined,
  reviews: Reviews,
): Promise<Demands> {
  const { pull } = reading;
  const [behindBy, ofReviews] = await Promise.all([
    branchRules?.mustBeUpToDate ? readCommitsBehind(api, pull.head, pull.base) : undefined,
    readReviewDemands(api, reading, branchRules, reviews),
  ]);
  return { branchRules, behindBy, ...ofReviews };
}

/** GraphQL is never free, so it is asked only what the lists leave open. */
async function readReviewDemands(
  api: Api,
  reading: PullReading,
  rules: BranchRules | undefined,
  { reviews, inlineComments }: Reviews,
): Promise<Demands> {
  const isBlocked = mergeStateOf(reading) === 'blocked';
  const areHidden = isBlocked && (rules?.isPartial ?? true);
  const wantsThreads = areHidden || Boolean(rules?.mustResolveThreads);
  const wantsApproval = Boolean(rules?.requiredApprovals);
  const mayBeApproved = reviews.some(({ state }) => state === 'APPROVED');

  const fromLists = {
    unresolvedThreads: inlineComments.length === 0 ? [] : null,
    needsApproval: wantsApproval ? !mayBeApproved || null : areHidden ? null : false,
  };
  const isOpen =
    (wantsThreads && fromLists.unresolvedThreads === null) || (isBlocked && fromLists.needsApproval === null);
  const state = isOpen ? await readReviewState(api, reading.pull.number).catch(nullIfRefused) : null;
  return {
    unresolvedThreads: wantsThreads
      ? (state?.unresolved?.map(({ id }) => id) ?? fromLists.unresolvedThreads)
      : undefined,
    needsApproval: isBlocked ? (fromLists.needsApproval ?? state?.needsApproval ?? null) : undefined,
  };
}
