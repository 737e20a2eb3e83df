import { type Json, jsonReply } from '../http/exchange.ts';
import { page } from '../http/lists.ts';
import type { Routes } from '../http/route.ts';
import { Refusal } from '../refusal.ts';
import type { Protection } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';

export const protectionRoutes: Routes = {
  'GET /branches/{name}/protection': ({ repo, user, name }) => {
    if (user.role !== 'admin') throw new Refusal(404, 'Not Found');
    const rules = classicProtection(repo, name);
    if (rules === undefined) throw new Refusal(404, 'Branch not protected');
    return jsonReply({
      required_status_checks: { ...requiredChecks(rules), strict: rules.mustBeUpToDate ?? false },
      required_pull_request_reviews: {
        dismiss_stale_reviews: false,
        require_code_owner_reviews: false,
        required_approving_review_count: rules.requiredApprovals ?? 0,
      },
      required_conversation_resolution: { enabled: rules.mustResolveThreads ?? false },
      required_signatures: { url: `${repo.apiUrl}/signatures`, enabled: rules.mustBeSigned ?? false },
    });
  },

  'GET /rules/branches/{name}': (call) => {
    const rules = call.repo.protections.get(call.name);
    return page(call, rules?.kind === 'ruleset' ? ruleShapes(rules) : [], (repo, rule) => ({
      ...rule,
      ruleset_source_type: 'Repository',
      ruleset_source: repo.settings.name,
      ruleset_id: repo.id,
    }));
  },
};

/** What a branch shows of its classic protection to anybody who may read it. */
export function protectionSummary(repo: RepoState, branch: string): Json {
  const rules = classicProtection(repo, branch);
  const level = rules?.requiredChecks ? 'everyone' : 'off';
  return {
    enabled: rules !== undefined,
    required_status_checks: { ...requiredChecks(rules ?? {}), enforcement_level: level },
  };
}

function classicProtection(repo: RepoState, branch: string): Protection | undefined {
  const rules = repo.protections.get(branch);
  return rules?.kind === 'ruleset' ? undefined : rules;
}

function requiredChecks({ requiredChecks: contexts = [] }: Protection): Json {
  return { contexts, checks: contexts.map((context) => ({ context, app_id: null })) };
}

function ruleShapes(rules: Protection): Json[] {
  const checks = {
    required_status_checks: (rules.requiredChecks ?? []).map((context) => ({ context })),
    strict_required_status_checks_policy: rules.mustBeUpToDate ?? false,
  };
  const reviews = {
    dismiss_stale_reviews_on_push: false,
    require_code_owner_review: false,
    require_last_push_approval: false,
    required_approving_review_count: rules.requiredApprovals ?? 0,
    required_review_thread_resolution: rules.mustResolveThreads ?? false,
  };
  return [
    { type: 'deletion' },
    { type: 'required_status_checks', parameters: checks },
    { type: 'pull_request', parameters: reviews },
    ...(rules.mustBeSigned ? [{ type: 'required_signatures' }] : []),
  ];
}
