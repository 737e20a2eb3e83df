// The one place where core names a forge, a review bot or an agent tool, apart from the commands that the guard reads.

interface KnownForge {
  /** What the `forge` key takes. */
  name: string;
  title: string;
  /** How its variables begin. No agent gets a token among them, and the demo gets none of them. */
  prefixes: readonly string[];
  /** Where a repository keeps its templates. */
  folder: string;
}

export const FORGES = [
  { name: 'github', title: 'GitHub', prefixes: ['GH', 'GITHUB'], folder: '.github' },
  { name: 'gitea', title: 'Gitea', prefixes: ['GITEA', 'TEA'], folder: '.gitea' },
  { name: 'forgejo', title: 'Forgejo', prefixes: ['FORGEJO'], folder: '.forgejo' },
] as const satisfies KnownForge[];

export type ForgeName = (typeof FORGES)[number]['name'];
export const FORGE_NAMES: ForgeName[] = FORGES.map(({ name }) => name);
export const FORGE_PREFIXES: string[] = FORGES.flatMap(({ prefixes }) => prefixes);
export const [DEFAULT_FORGE] = FORGES;

/** Who posts with a workflow's own token, which cannot be asked for its login. */
export const WORKFLOW_LOGIN = 'github-actions[bot]';
export const WORKFLOW_FILES = /^\.github\/(?:workflows|actions)\//;

/** What holds even where the block does not name the bot. `@agent-loop/review-bots` reads what it says. */
interface KnownBot {
  /** What `review-bot` takes. */
  name: string;
  title: string;
  /** Its checks are not the project's CI. */
  apps: readonly string[];
  checks: readonly string[];
  /** A comment that only calls it. */
  call?: RegExp;
  config?: RegExp;
}

const BOTS = [
  {
    name: 'greptile',
    title: 'Greptile',
    apps: ['greptile-apps', 'greptile-apps-staging'],
    checks: ['Greptile Review'],
    call: /^@greptile[\w-]*(?: review)?$/i,
    config: /(?:^|\/)(?:\.?greptile\.json$|\.greptile\/)/,
  },
  {
    name: 'coderabbit',
    title: 'CodeRabbit',
    apps: ['coderabbitai'],
    checks: ['CodeRabbit'],
    call: /^@coderabbitai (?:(?:full )?review|resume)$/i,
    config: /^\.coderabbit\.ya?ml$/,
  },
  { name: 'copilot', title: 'Copilot', apps: [], checks: ['copilot-pull-request-reviewer'] },
  { name: 'codex', title: 'Codex', apps: ['chatgpt-codex-connector'], checks: [], call: /^@codex review$/i },
  {
    name: 'bugbot',
    title: 'Bugbot',
    apps: ['cursor'],
    checks: ['Cursor Bugbot'],
    call: /^(?:@?cursor review|bugbot run)$/i,
    config: /(?:^|\/)\.cursor\/BUGBOT\.md$/,
  },
] as const satisfies KnownBot[];

export const KNOWN_BOTS: readonly KnownBot[] = BOTS;
export type ReviewBotName = (typeof BOTS)[number]['name'];
export const REVIEW_BOT_NAMES: ReviewBotName[] = BOTS.map(({ name }) => name);
/** Greploop's reviewer, and the only bot that `Config.reviewBot` can hold. */
export const [DEFAULT_BOT] = BOTS;
export const OTHER_BOTS_CONFIG = /^\.(?:pr_agent\.toml|sourcery\.ya?ml)$/;

/** An agent's text must wake none of these: by a mention, by a word before `run` or `review`, or by a slash. */
export const WOKEN_BY = {
  mention: [
    ...REVIEW_BOT_NAMES,
    'claude',
    'cursor',
    'gemini',
    'dependabot',
    'renovate',
    'mergify',
    'sourcery',
    'devin',
    'bors',
  ],
  word: ['bugbot', 'cursor'],
  slash: ['gemini'],
};

/** The adapters that the `agent-loop` package answers to. */
export const BUNDLED_AGENTS = ['claude-code', 'gemini', 'kiro', 'generic', 'codex', 'acp'];
export const AGENTS_EXAMPLE = 'executor=claude-code, reviewer=gemini';
/** Where projects also keep their conventions. A launched agent does not load the branch's own copies. */
export const CONVENTION_FILES = ['CLAUDE.md', 'GEMINI.md', '.claude/rules/'];
export const AGENT_FILES = [
  /(?:^|\/)(?:AGENTS|CLAUDE|GEMINI)(?:\.local|\.override)?\.md$/,
  /(?:^|\/)\.(?:claude|claude-plugin|gemini|kiro|codex|cursor|agents|agent-loop)\//,
  /(?:^|\/)\.(?:cursorrules|windsurfrules|mcp\.json)$/,
  /^\.github\/(?:copilot-instructions\.md$|instructions\/)/,
];
