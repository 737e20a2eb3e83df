import { distance } from 'fastest-levenshtein';
import { AGENTS_EXAMPLE, DEFAULT_FORGE, FORGE_NAMES, REVIEW_BOT_NAMES } from '../../model/products.ts';
import type { Config } from './config.ts';
import * as value from './values.ts';

export interface ConfigKey {
  name: string;
  /** Null for a key that is accepted and ignored. */
  field: keyof Config | null;
  kind: value.ValueKind<unknown>;
  /** As it would be typed. */
  default: string;
  meaning: string;
  since: '0.2' | '0.3';
  /** A limit on spending, which must never be lost without a word. */
  isCap: boolean;
}

type Row = Omit<ConfigKey, 'since' | 'isCap'>;

function asCode(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(', ');
}

function row<Field extends keyof Config>(
  name: string,
  field: Field | null,
  kind: value.ValueKind<Config[Field]>,
  typedDefault: string,
  meaning: string,
): Row {
  return { name, field, kind, default: typedDefault, meaning };
}

const command = value.orNone(value.command, null);
const names = value.orNone(value.names, []);
const paths = value.orNone(value.paths, []);
const ignored: value.ValueKind<null> = { expected: 'anything', read: () => null };

// biome-ignore format: a table
const FROM_0_2 = [
  row('repo', 'repo', value.orNone(value.repo, null), 'none', 'The repository as `owner/repo`, where `origin` does not say'),
  row('in-progress-label', 'inProgressLabel', value.label, 'in-progress', 'Marks a claimed issue'),
  row('blocked-label', 'blockedLabel', value.label, 'is-blocked', 'Marks a parked issue, and stops all turns on it'),
  row('needs-operator-label', 'needsOperatorLabel', value.label, 'needs-operator', 'Marks what waits for you'),
  row('pre-gate', 'preGate', command, 'none', 'A quick check that runs first before each push'),
  row('quality-gates', 'qualityGates', command, 'none', 'Must pass before each push'),
  row('gate', 'gate', command, 'none', 'Stands in for CI on a pull request that has none'),
  row('local-ci', 'localCi', value.orNone(value.statusContext, null), 'none', 'The status that `agent-loop local-ci` posts'),
  row('qa-gate', 'qaGate', value.onOrOff, 'off', 'Review and readiness wait for a pass from QA'),
  row('review-waits-for-ci', 'reviewWaitsForCi', value.onOrOff, 'off', 'No approval while a check is pending'),
  row('reviewers', 'reviewers', value.count, '1', 'Accepted and unused, because the lease keeps reviewers apart'),
  row('trusted-authors', 'trustedAuthors', value.orNone(value.logins, []), 'none', 'The only logins that are heard'),
  row('allow-author-associations', 'allowAuthorAssociations', value.associations, 'OWNER, MEMBER, COLLABORATOR', 'Who is heard when `trusted-authors` is empty'),
  row('models', 'models', value.orNone(value.models, {}), 'none', 'The model of each role, as `role=model` or `role=model/effort`'),
  row('rules', 'rules', paths, 'none', 'More rule files for the agents; a trailing `/` covers a folder'),
  row('audit-floor', null, ignored, 'none', 'Accepted and ignored'),
  row('audit-report', null, ignored, 'none', 'Accepted and ignored'),
];

// biome-ignore format: a table
const FROM_0_3 = [
  row('agents', 'agents', value.orNone(value.agents, {}), 'none', `One agent for all roles, or ${asCode([AGENTS_EXAMPLE])}`),
  row('install', 'install', command, 'none', 'Runs in each new worktree, and again when a lockfile changes'),
  row('copy-files', 'copyFiles', paths, 'none', 'Ignored files, such as `.env`, to copy into each worktree'),
  row('allow-commands', 'allowCommands', names, 'none', 'Commands that an agent may run besides the install and the gates'),
  row('pick-label', 'pickLabel', value.orNone(value.label, null), 'none', 'Only issues with this label are picked'),
  row('required-checks', 'requiredChecks', names, 'none', 'Checks that must have passed before a pull request is ready'),
  row('ci-grace', 'ciGraceMs', value.duration(0), '5m', 'How long a new head waits for its checks to appear'),
  row('review-bot', 'reviewBots', value.reviewBots, 'none', `The review bots that are heard: any of ${asCode(REVIEW_BOT_NAMES)}`),
  row('auto-merge', 'autoMerge', value.choice(['off', 'passed', 'anyway'], { on: 'passed', off: 'off' }), 'off', 'When `pr review` merges: `off`, `passed` (or `on`), `anyway`'),
  row('merge-method', 'mergeMethod', value.orNone(value.choice(['merge', 'squash', 'rebase']), null), 'none', 'How `pr review` merges: `merge`, `squash`, `rebase`'),
  row('forge', 'forge', value.choice(FORGE_NAMES), DEFAULT_FORGE.name, `Where the repository is: ${asCode(FORGE_NAMES)}`),
  row('sign-off', 'signOff', value.onOrOff, 'off', 'Each commit gets a `Signed-off-by` line'),
  row('allow-secrets', 'allowSecrets', paths, 'none', 'Files and folders that the secret scan passes over, such as test keys'),
  row('contain', 'contain', value.onOrOff, 'off', 'Agents, installs, gates and hooks run in a sandbox'),
  row('contain-read', 'containRead', names, 'none', 'More files and folders that a contained command may read'),
  row('contain-write', 'containWrite', names, 'none', 'More files and folders that a contained command may write'),
  row('contain-hosts', 'containHosts', names, 'none', 'More hosts, or local ports as `localhost:5432`, that a contained command may reach'),
  row('fallback-agents', 'fallbackAgents', names, 'none', 'The agents that take a turn, in this order, while its own is at a limit or down'),
  row('proof', 'proof', value.choice(['on', 'required', 'off'], { on: 'on', off: 'off' }), 'on', 'Code runs the check of each criterion: `on`, `required`, `off`'),
  row('proof-budget', 'proofBudgetMs', value.duration(0), '5m', 'How long each head is searched for changes that no check notices'),
  row('plan', 'plan', value.onOrOff, 'off', 'Every issue gets a plan to approve first, as with the label `plan-first`'),
];

// biome-ignore format: a table
const CAPS = [
  row('max-rounds', 'maxRounds', value.count, '5', 'Launches of the executor per issue, and rounds with the review bot'),
  row('max-open-prs', 'maxOpenPrs', value.count, '5', 'Open pull requests at a time, parked ones aside'),
  row('turn-timeout', 'turnTimeoutMs', value.duration(1), '30m', 'The longest that one turn of an agent may take'),
  row('issue-budget', 'issueBudget', value.budget, '20 turns', 'What one issue may cost'),
  row('daily-budget', 'dailyBudget', value.budget, '200 turns', 'What one machine may spend in a day'),
];

/** Every key of the block. The reference in `docs/config.md` is checked against it. */
export const CONFIG_KEYS: ConfigKey[] = [
  ...FROM_0_2.map((key): ConfigKey => ({ ...key, since: '0.2', isCap: false })),
  ...FROM_0_3.map((key): ConfigKey => ({ ...key, since: '0.3', isCap: false })),
  ...CAPS.map((key): ConfigKey => ({ ...key, since: '0.3', isCap: true })),
];

/** `QA gate`, `qa_gate` and `qaGate` are all `qagate`. */
export function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}

const BY_LETTERS = new Map(CONFIG_KEYS.map((key) => [lettersOf(key.name), key]));

export function keyNamed(name: string): ConfigKey | undefined {
  return BY_LETTERS.get(lettersOf(name));
}

/** The key that a misspelt name most likely stands for. */
export function keyMeant(name: string): ConfigKey | undefined {
  const typed = lettersOf(name);
  const sorted = (letters: string): string => [...letters].sort().join('');
  let best: { key: ConfigKey; edits: number } | undefined;
  for (const [letters, key] of BY_LETTERS) {
    const allowed = letters.length > 6 ? 2 : 1;
    if (Math.abs(letters.length - typed.length) > allowed) continue;
    const edits = distance(typed, letters);
    const isNear = edits <= allowed || (edits === 2 && sorted(typed) === sorted(letters));
    if (isNear && edits < (best?.edits ?? Number.POSITIVE_INFINITY)) best = { key, edits };
  }
  return best?.key;
}
