import type { Environment, ToolReach } from '@agent-loop/core';

export const KEYS: readonly string[] = ['CODEX_API_KEY', 'OPENAI_API_KEY'];

const SETTINGS = ['config.toml', 'AGENTS.md', 'hooks.json', 'rules'];

export function reach(env: Environment): ToolReach {
  const folder = env.CODEX_HOME || '~/.codex';
  return {
    login: [`${folder}/auth.json`],
    settings: SETTINGS.map((name) => `${folder}/${name}`),
    hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com', env.OPENAI_BASE_URL],
  };
}
