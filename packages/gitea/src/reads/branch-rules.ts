import type { Check, Pull, PullSnapshot } from '@agent-loop/core/internal';
import { NOT_SERVED, text, unless } from '@agent-loop/rest';
import * as z from 'zod';
import { type Api, encodePath, orAbsent } from '../http/api.ts';
import { contextOf } from './checks.ts';
import { readCommitsBehind } from './commits.ts';
import { listReviews } from './reviews.ts';
import { listOf } from './shapes.ts';

const branchShape = z.object({
  protected: z.boolean(),
  required_approvals: z.number(),
  enable_status_check: z.boolean(),
  status_check_contexts: listOf(z.string()),
  /** Shown to an admin alone, as is the rule itself. */
  effective_branch_protection_name: text,
});
const ruleShape = z.object({
  block_on_outdated_branch: z.boolean(),
  ignore_stale_approvals: z.boolean().catch(false),
  require_signed_commits: z.boolean(),
  protected_file_patterns: text,
});

export function readBranch(api: Api, branch: string): Promise<z.infer<typeof branchShape> | null> {
  return orAbsent(api.get(`branches/${encodePath(branch)}`, branchShape));
}

type Verdict = Pick<PullSnapshot, 'branchRules' | 'behindBy' | 'mergeState' | 'needsApproval'>;

/** Gitea gives no verdict of its own on a merge, so `mergeState` is worked out from the rules. */
export async function readBranchRules(
  api: Api,
  { number, head, base }: Pull,
  checks: Check[],
): Promise<Verdict> {
  const branch = await readBranch(api, base);
  if (!branch?.protected) return {};
  const name = encodeURIComponent(branch.effective_branch_protection_name);
  const rule =
    name === '' ? null : await unless(NOT_SERVED, api.get(`branch_protections/${name}`, ruleShape));
  const patterns = branch.status_check_contexts.length > 0 ? branch.status_check_contexts : ['*'];
  const branchRules = {
    requiredChecks: branch.enable_status_check ? namesMatching(patterns, checks) : [],
    // Where we may not look, only a head that is up to date is sure to pass.
    mustBeUpToDate: rule?.block_on_outdated_branch ?? true,
    requiredApprovals: branch.required_approvals,
    mustResolveThreads: false,
    isPartial: rule === null || rule.protected_file_patterns !== '',
  };
  const approvals = branch.required_approvals > 0 ? await listReviews(api, number) : [];
  const counted = approvals.filter(
    ({ state, official, dismissed, stale }) =>
      state === 'APPROVED' && official && !dismissed && !(stale && (rule?.ignore_stale_approvals ?? true)),
  );
  const needsApproval = counted.length < branch.required_approvals;
  const behindBy = branchRules.mustBeUpToDate ? await readCommitsBehind(api, head, base) : undefined;
  const isBlocked =
    needsApproval || behindBy === null || (rule?.require_signed_commits && !(await canSign(api)));
  const mergeState = isBlocked ? 'blocked' : behindBy ? 'behind' : 'clear';
  return { branchRules, behindBy, mergeState, ...(isBlocked && { needsApproval }) };
}

/** The server makes the commit of a merge, so it is the one that must sign. */
async function canSign(api: Api): Promise<boolean> {
  const keys = ['gpg', 'pub'].map((kind) => unless(NOT_SERVED, api.read(`signing-key.${kind}`)));
  return (await Promise.all(keys)).some((key) => key?.text.trim());
}

/** Gitea's required checks are glob patterns. One that no check matches stays as it is, and so reads as missing. */
export function namesMatching(patterns: string[], checks: Check[]): string[] {
  const contexts = checks.map(contextOf);
  const names = patterns.flatMap((pattern) => {
    const glob = regExpOf(pattern);
    const matching = contexts.filter((context) => context === pattern || glob.test(context));
    return matching.length > 0 ? matching : pattern;
  });
  return [...new Set(names)];
}

function regExpOf(glob: string): RegExp {
  const literal = (part: string): string => part.replace(/[^\w\s]/g, '\\$&');
  const source = glob.replace(/\*+|\?|\{([^{}]*)\}|[^\w\s]/g, (token, choices?: string) => {
    if (choices !== undefined) return `(?:${choices.split(',').map(literal).join('|')})`;
    if (token === '?') return '.';
    return token.startsWith('*') ? '.*' : literal(token);
  });
  return new RegExp(`^${source}$`);
}
