import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { Reporter, Store } from '@agent-loop/core/internal';
import { type Checkout, isLocalPath } from '../git/checkout.ts';
import type { Environment } from '../processes/run-process.ts';
import { forgeTokensIn, withoutCredentials } from '../processes/without-credentials.ts';
import { createStore } from '../state/store.ts';
import { readUserGit, type UserGit } from './user-git.ts';

export interface WorkspaceOptions {
  checkout: Checkout;
  home: string;
  /** Default: a folder of this clone's own under `home`. */
  worktreeRoot?: string;
  env: Environment;
  defaultBranch: string;
  signal?: AbortSignal;
  reporter: Reporter;
  /** Tokens that are not in the environment, such as one that came from `gh`. */
  secrets?: readonly string[];
}

/** What the worktrees of one clone share. */
export interface Site extends WorkspaceOptions {
  /** Ours, for this clone. */
  folder: string;
  mirror: string;
  worktreeRoot: string;
  user: UserGit;
  store: Store;
  tokens: string[];
  /** For everything that runs in a worktree, git included. */
  envWithoutCredentials: Environment;
}

export async function openSite(options: WorkspaceOptions): Promise<Site> {
  const { checkout, home, env, secrets = [] } = options;
  const name = checkout.name.replace(/[^\w-]/g, '-').slice(0, 40);
  const folder = resolve(home, 'clones', `${name}-${shortHash(checkout.root)}`);
  const mirror = join(folder, 'mirror.git');
  // From a worktree a relative address leads somewhere else, perhaps to a test's own repository.
  const isAbsolute = (url: string): boolean => !isLocalPath(url) || url.startsWith('/');
  const addresses = [
    checkout.originUrl ?? '',
    ...(checkout.originAliases ?? []),
    ...(checkout.pushUrls ?? []),
  ];
  const originAliases = addresses.map((url) => (isAbsolute(url) || !url ? url : resolve(checkout.root, url)));
  const blocked = { ...checkout, originUrl: mirror, originAliases, pushUrls: [] };
  return {
    ...options,
    folder,
    mirror,
    worktreeRoot: resolve(options.worktreeRoot ?? join(folder, 'worktrees')),
    user: await readUserGit(checkout, env),
    store: createStore(home, options.reporter),
    tokens: [...forgeTokensIn(env), ...secrets],
    envWithoutCredentials: withoutCredentials(env, { checkout: blocked, secrets }),
  };
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 10);
}

export function warn(site: Site, event: string, message: string): void {
  site.reporter.report({ level: 'warning', event, message });
}
