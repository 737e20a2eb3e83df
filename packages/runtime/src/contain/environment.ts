import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, ProcessRequest } from '../processes/run-process.ts';
import type { Access, Sandbox } from './sandbox.ts';

const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CARGO_HOME: 'cargo',
  GOMODCACHE: 'go-modules',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
};
/** Left alone, pnpm would put its store into the worktree. npm warns of the name, so it is not set for all. */
const PNPM_CACHES = { npm_config_store_dir: 'pnpm', pnpm_config_store_dir: 'pnpm' };
/** They lead to what is not there in the sandbox. */
const OUTSIDE_ONLY = /^((https?|all|no)_proxy|npm_config_(\w*proxy|cache)|XDG_RUNTIME_DIR|DBUS_\w+|TE?MP)$/i;
const SECRET = /TOKEN|SECRET|PASSW|CREDENTIAL|WEBHOOK|(^|_)(AUTH|PAT|PASS|DSN)(_|$)|KEY(_ID)?$/i;

export function environmentInside(
  { agentKeys = [], ownCaches }: Sandbox,
  request: ProcessRequest,
  { keys = [] }: Access,
  cacheFolder: string,
): Environment {
  const isSecret = (name: string): boolean =>
    agentKeys.includes(name) || name.endsWith('_API_KEY') || (ownCaches !== undefined && SECRET.test(name));
  const isWithheld = (name: string): boolean => keys !== 'all' && !keys.includes(name) && isSecret(name);
  const kept = Object.entries(request.env).filter(([name]) => !OUTSIDE_ONLY.test(name) && !isWithheld(name));
  const caches = { ...CACHES, ...(existsSync(join(request.cwd, 'pnpm-lock.yaml')) && PNPM_CACHES) };
  return Object.fromEntries([
    ...kept,
    ...Object.entries(caches).map(([name, folder]) => [name, join(cacheFolder, folder)]),
  ]);
}

export function proxyVariables(address: string): Record<string, string> {
  const variables = { http_proxy: address, https_proxy: address, no_proxy: 'localhost,127.0.0.1,::1' };
  const capitals = Object.entries(variables).map(([name, value]) => [name.toUpperCase(), value]);
  return { ...variables, ...Object.fromEntries(capitals), NODE_USE_ENV_PROXY: '1' };
}
