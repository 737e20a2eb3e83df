import type { Adapter, Config } from '@agent-loop/core/internal';

export interface WorkflowPlan {
  config: Config;
  defaultBranch: string;
  /** The tools that the job installs. */
  adapters: Adapter[];
  /** The names of the project's own workflows, whose end is news. */
  ciWorkflows: string[];
}

/** The secrets that each tool signs in with. */
const KEYS: Record<string, string[]> = {
  'claude-code': ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  gemini: ['GEMINI_API_KEY'],
  generic: ['CODEX_API_KEY'],
  kiro: ['KIRO_API_KEY'],
};

const INSTALL_CONTAINMENT = '\n          sudo apt-get update && sudo apt-get install -y bubblewrap';

export function secretsFor(adapters: Adapter[]): string[] {
  return adapters.flatMap(({ name, keys = [] }) => KEYS[name] ?? keys);
}

export function renderWorkflow(plan: WorkflowPlan): string {
  return `# Written by \`agent-loop setup --actions\`. It is yours to edit: setup never replaces it.
name: agent-loop

${triggers(plan)}

permissions: {}

jobs:
  agent-loop:
${condition(plan.config)}
    runs-on: ubuntu-latest
    timeout-minutes: 180
    # On the job, so that an event which is skipped does not take the place of a run that waits.
    concurrency:
      group: agent-loop
      cancel-in-progress: false
    # The workflow's own token only checks out. What it pushed would start no CI, and it posts as a bot.
    permissions:
      contents: read
${steps(plan)}`;
}

function triggers({ defaultBranch, ciWorkflows }: WorkflowPlan): string {
  const ci = `
  workflow_run:
    workflows: ${JSON.stringify(ciWorkflows.map(withoutWildcards))}
    types: [completed]`;
  return `# Each of these runs the default branch's copy of this file. An event of a pull request would run the pull
# request's copy, and add a pending check to it that the loop would wait for. The timer picks up reviews.
on:
  issues:
    types: [opened, edited, reopened, closed, labeled, unlabeled]
  issue_comment:
    types: [created, edited]
  push:
    branches: ${JSON.stringify([withoutWildcards(defaultBranch)])}
  check_suite:
    types: [completed]
  status:${ciWorkflows.length > 0 ? ci : ''}
  schedule:
    - cron: '17,47 * * * *'
  workflow_dispatch:`;
}

function withoutWildcards(name: string): string {
  return name.replace(/[*?+![\]]/g, '\\$&');
}

function condition({ trustedAuthors, allowAuthorAssociations }: Config): string {
  const isTrusted = (item: string): string => {
    const [list, field] =
      trustedAuthors.length > 0
        ? [trustedAuthors, 'user.login']
        : [allowAuthorAssociations, 'author_association'];
    return `contains(fromJSON('${JSON.stringify(list)}'), github.event.${item}.${field})`;
  };
  return `    # Nothing runs for a fork, an untrusted author, or a comment of the loop's own.
    if: >-
      !github.event.repository.fork && (
      contains(fromJSON('["push","schedule","workflow_dispatch"]'), github.event_name) ||
      (github.event_name == 'issues' && ${isTrusted('issue')}) ||
      (github.event_name == 'issue_comment' && ${isTrusted('comment')} &&
      !contains(github.event.comment.body, '<!-- agent-loop:v')) ||
      (github.event_name == 'check_suite' && github.event.check_suite.pull_requests[0]) ||
      (github.event_name == 'status' && github.event.state != 'pending' && github.event.branches[0]) ||
      (github.event_name == 'workflow_run' && github.event.workflow_run.head_repository.full_name == github.repository))`;
}

function steps({ adapters, config }: WorkflowPlan): string {
  const keys = secretsFor(adapters).map((key) => `\n          ${key}: \${{ secrets.${key} }}`);
  const agent = Object.keys(config.agents).length === 0 ? ` --agent ${adapters[0]?.name}` : '';
  return `    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          # A token in git's configuration would be within the agent's reach.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install agent-loop
        env:
          SOURCE: \${{ vars.AGENT_LOOP_SOURCE }}
        run: |
          case "$SOURCE" in
            git+*://* | https://*.tgz | ./*.tgz) npm install -g "$SOURCE" ;;
            *)
              echo "::error::Set the repository variable AGENT_LOOP_SOURCE to the git+https URL of agent-loop, or to a tarball."
              exit 1
              ;;
          esac
${adapters.map(installStep).join('')}      # Ubuntu 24.04 refuses the namespaces that agents' sandboxes are made of. This runner is thrown away.
      - name: Allow sandboxes
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true${config.contain ? INSTALL_CONTAINMENT : ''}
      # Add steps here for the tools that your install and gates need.
      - name: Run the loop
        env:
          GH_TOKEN: \${{ secrets.AGENT_LOOP_TOKEN }}${keys.join('')}
        run: |
          if [ -z "$GH_TOKEN" ]; then
            echo "::error::Set the repository secret AGENT_LOOP_TOKEN to a personal access token of a trusted author."
            exit 1
          fi
          # Git reads the token from the environment each time, so it is in no file.
          git config --global "credential.$GITHUB_SERVER_URL.helper" '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f'
          user=$(curl --fail --silent --show-error --header @- "$GITHUB_API_URL/user" <<<"Authorization: Bearer $GH_TOKEN")
          login=$(node --print 'JSON.parse(process.argv[1]).login' "$user")
          git config --global user.name "$login"
          git config --global user.email "$login@users.noreply.github.com"
          agent-loop run --until-idle${agent}
`;
}

function installStep({ executable, installLine }: Adapter): string {
  const byHand = `echo "::error::Edit this step so that it installs ${executable}: ${installLine}"; exit 1`;
  return `      - name: Install ${executable}
        run: |
          ${installLine.startsWith('npm ') ? installLine : byHand}
`;
}
