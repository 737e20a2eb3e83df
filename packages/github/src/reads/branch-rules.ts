import type { BranchRules } from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Api } from '../http/api.ts';
import { listing, readAll } from '../http/paging.ts';
import { orAbsent, parsed } from '../http/reply.ts';

const flag = z.boolean().catch(false);
const count = z.number().catch(0);
const named = z.array(z.object({ context: z.string() }).transform(({ context }) => context)).default([]);

const requiredChecksShape = z
  .object({
    contexts: z.array(z.string()).default([]),
    checks: named,
    strict: flag,
    enforcement_level: z.string().optional(),
  })
  .nullish()
  .transform(
    (raw): Partial<BranchRules> =>
      raw && raw.enforcement_level !== 'off'
        ? { requiredChecks: [...raw.contexts, ...raw.checks], mustBeUpToDate: raw.strict }
        : {},
  );

/** Anybody who may read a branch sees this much of its classic protection. */
const branchShape = z.object({
  protected: flag,
  protection: z
    .object({ enabled: z.boolean().optional(), required_status_checks: requiredChecksShape })
    .nullish(),
});

const protectionShape = z
  .object({
    required_status_checks: requiredChecksShape,
    required_pull_request_reviews: z
      .object({ required_approving_review_count: count, require_code_owner_reviews: flag })
      .nullish(),
    required_conversation_resolution: z.object({ enabled: flag }).nullish(),
  })
  .transform(
    ({ required_pull_request_reviews: reviews, ...raw }): Partial<BranchRules> => ({
      ...raw.required_status_checks,
      requiredApprovals:
        reviews?.required_approving_review_count || Number(reviews?.require_code_owner_reviews ?? 0),
      mustResolveThreads: raw.required_conversation_resolution?.enabled,
    }),
  );

/** Each type of rule has only its own parameters. */
const ruleParametersShape = z.object({
  required_status_checks: named,
  strict_required_status_checks_policy: flag,
  required_approving_review_count: count,
  require_code_owner_review: flag,
  required_review_thread_resolution: flag,
});
const ruleShape = z.object({
  type: z.string(),
  ruleset_id: count,
  parameters: ruleParametersShape.prefault({} as never),
});

function rulesOf({ parameters }: z.infer<typeof ruleShape>): Partial<BranchRules> {
  return {
    requiredChecks: parameters.required_status_checks,
    mustBeUpToDate: parameters.strict_required_status_checks_policy,
    requiredApprovals:
      parameters.required_approving_review_count || Number(parameters.require_code_owner_review),
    mustResolveThreads: parameters.required_review_thread_resolution,
  };
}

function readBranch(api: Api, branch: string): Promise<z.infer<typeof branchShape>> {
  return parsed(api.rest.repos.getBranch({ ...api.at, branch }), branchShape);
}

/** Null where there are no rulesets to be had, as in a private repository on the free plan. */
function readRulesets(api: Api, branch: string): Promise<z.infer<typeof ruleShape>[] | null> {
  const list = listing(api.rest.repos.getBranchRules, { ...api.at, branch }, ruleShape);
  return api.ifServed('rulesets', () => readAll(api, list, (rule) => JSON.stringify(rule)));
}

export async function readIsProtected(api: Api, branch: string): Promise<boolean> {
  const [found, rules] = await Promise.all([orAbsent(readBranch(api, branch)), readRulesets(api, branch)]);
  return Boolean(found?.protected) || (rules ?? []).some(({ type }) => type === 'deletion');
}

/** Classic protection and every ruleset apply together, so the strictest of each kind holds. */
export async function readBranchRules(api: Api, branch: string): Promise<BranchRules | undefined> {
  const [summary, rulesets] = await Promise.all([
    api.ifServed(`branch ${branch}`, () => readBranch(api, branch)),
    readRulesets(api, branch),
  ]);
  if (!summary?.protected && !rulesets?.length) return undefined;
  const isClassic =
    Boolean(summary?.protected) && (summary?.protection?.enabled !== false || !rulesets?.length);
  const classic = isClassic
    ? await api.ifServed(`protection of ${branch}`, () =>
        parsed(api.rest.repos.getBranchProtection({ ...api.at, branch }), protectionShape),
      )
    : {};
  const all = [
    summary?.protection?.required_status_checks ?? {},
    classic ?? {},
    ...(rulesets ?? []).map(rulesOf),
  ];
  return {
    requiredChecks: [...new Set(all.flatMap((rules) => rules.requiredChecks ?? []))],
    mustBeUpToDate: all.some((rules) => rules.mustBeUpToDate),
    requiredApprovals: Math.max(...all.map((rules) => rules.requiredApprovals ?? 0)),
    mustResolveThreads: all.some((rules) => rules.mustResolveThreads),
    isPartial: classic === null,
  };
}
