import type { Environment, ToolReach } from '@agent-loop/core';

export const KEYS: readonly string[] = ['GEMINI_API_KEY', 'GOOGLE_API_KEY'];

const SETTINGS = [
  'settings.json',
  '.env',
  'GEMINI.md',
  'google_accounts.json',
  'extensions',
  'policies',
  'skills',
];
const HOSTS = ['generativelanguage', 'cloudcode-pa', 'oauth2', 'aiplatform'].map(
  (name) => `${name}.googleapis.com`,
);

export function userFolder(env: Environment): string {
  return `${env.GEMINI_CLI_HOME || env.HOME || '~'}/.gemini`;
}

export function reach(env: Environment): ToolReach {
  const folder = userFolder(env);
  return {
    login: [`${folder}/oauth_creds.json`],
    settings: SETTINGS.map((name) => `${folder}/${name}`),
    hosts: [...HOSTS, env.GOOGLE_GEMINI_BASE_URL, env.GOOGLE_VERTEX_BASE_URL],
  };
}
