import type { Adapter, Environment, TurnRequest } from '@agent-loop/core';

export interface KnownAgent extends Pick<Adapter, 'name' | 'executable' | 'installLine' | 'keys' | 'reach'> {
  args(turn: TurnRequest): string[];
  env?(turn: TurnRequest): Record<string, string>;
}

/** Where any of the tools that we know of looks in a project for hooks, servers, plugins and permissions. */
export const SETTINGS: readonly string[] = [
  ...['.claude', '.codex', '.cursor', '.gemini', '.goose', '.kiro', '.opencode', '.qwen'],
  ...['.mcp.json', '.vscode/mcp.json', 'opencode.json', 'opencode.jsonc', '.agents/plugins'],
  ...['.github/copilot', '.github/extensions', '.github/hooks', '.github/lsp.json', '.github/mcp.json'],
];

/** What they read as the project's own instructions. A branch must not give those to its reviewer. */
export const INSTRUCTIONS: readonly string[] = [
  ...['AGENTS', 'AGENTS.override', 'CLAUDE', 'CLAUDE.local', 'GEMINI', 'QWEN'].map((name) => `**/${name}.md`),
  ...['.agents/skills', '.cursorrules', '**/.goosehints', 'CONTEXT.md'],
  ...['.github/agents', '.github/copilot-instructions.md', '.github/instructions', '.github/skills'],
];

const PROVIDERS = [
  'api.anthropic.com',
  'api.openai.com',
  'generativelanguage.googleapis.com',
  'openrouter.ai',
];

const OPENCODE_SETTINGS = ['opencode.json', 'opencode.jsonc', 'AGENTS.md', 'agents', 'commands', 'skills'];

const configFolder = (env: Environment): string => env.XDG_CONFIG_HOME || '~/.config';

export const KNOWN_AGENTS: readonly KnownAgent[] = [
  {
    name: 'opencode',
    executable: 'opencode',
    args: () => ['acp'],
    installLine: 'npm install -g opencode-ai',
    keys: ['OPENCODE_API_KEY', 'OPENROUTER_API_KEY'],
    env: ({ env, withoutShell }) => ({
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      // By default it runs any command unasked.
      OPENCODE_PERMISSION: withoutShell
        ? JSON.stringify({ bash: 'deny', webfetch: 'deny', websearch: 'deny' })
        : (env.OPENCODE_PERMISSION ?? JSON.stringify({ bash: { '*': 'ask' }, webfetch: 'ask' })),
    }),
    reach: (env) => ({
      login: [`${env.XDG_DATA_HOME || '~/.local/share'}/opencode/auth.json`],
      // It writes into the folder itself as it starts.
      settings: OPENCODE_SETTINGS.map((name) => `${configFolder(env)}/opencode/${name}`),
      hosts: [...PROVIDERS, 'opencode.ai', 'models.dev'],
    }),
  },
  {
    name: 'copilot',
    executable: 'copilot',
    args: () => ['--acp'],
    installLine: 'npm install -g @github/copilot',
    keys: ['COPILOT_GITHUB_TOKEN', 'COPILOT_PROVIDER_API_KEY'],
    reach: (env) => ({
      login: [],
      settings: ['~/.copilot/config.json', '~/.copilot/settings.json'],
      hosts: ['*.githubcopilot.com', env.COPILOT_PROVIDER_BASE_URL],
    }),
  },
  {
    name: 'qwen',
    executable: 'qwen',
    args: ({ turnFolder }) => ['--acp', '--include-directories', turnFolder],
    installLine: 'npm install -g @qwen-code/qwen-code',
    keys: ['DASHSCOPE_API_KEY'],
    reach: (env) => ({
      login: ['~/.qwen/oauth_creds.json'],
      settings: ['~/.qwen/settings.json', '~/.qwen/.env'],
      hosts: ['*.qwen.ai', 'dashscope.aliyuncs.com', 'dashscope-intl.aliyuncs.com', env.OPENAI_BASE_URL],
    }),
  },
  {
    name: 'goose',
    executable: 'goose',
    args: () => ['acp'],
    installLine: 'see https://block.github.io/goose/',
    reach: (env) => ({ login: [], settings: [`${configFolder(env)}/goose`], hosts: PROVIDERS }),
  },
  {
    name: 'cursor',
    executable: 'cursor-agent',
    args: () => ['acp'],
    installLine: 'see https://cursor.com/cli',
    keys: ['CURSOR_API_KEY'],
    reach: () => ({ login: [], settings: ['~/.cursor/cli-config.json'], hosts: ['*.cursor.sh'] }),
  },
];
