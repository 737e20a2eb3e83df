import type { Environment, ToolReach } from '@agent-loop/core';

export const KEYS: readonly string[] = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
];

const SETTINGS = ['settings.json', 'CLAUDE.md', 'agents', 'commands', 'hooks', 'plugins', 'rules', 'skills'];

export function reach(env: Environment): ToolReach {
  const folder = env.CLAUDE_CONFIG_DIR || '~/.claude';
  return {
    login: [`${folder}/.credentials.json`],
    // `.claude.json` names the account, and also servers that the user's next session would start.
    settings: [
      `${env.CLAUDE_CONFIG_DIR || '~'}/.claude.json`,
      ...SETTINGS.map((name) => `${folder}/${name}`),
    ],
    hosts: ['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', env.ANTHROPIC_BASE_URL],
  };
}
