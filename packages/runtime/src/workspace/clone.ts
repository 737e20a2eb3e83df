import { join, resolve } from 'node:path';
import type { Reporter, Store } from '@agent-loop/core/internal';
import type { Sandbox } from '../contain/sandbox.ts';
import { type Checkout, isLocalPath } from '../git/checkout.ts';
import type { Environment } from '../processes/run-process.ts';
import { forgeTokensIn, withoutCredentials } from '../processes/without-credentials.ts';
import { createStore } from '../state/store.ts';
import { cloneFolder } from './folder-names.ts';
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
  /** Contains all that runs in a worktree. */
  sandbox?: Sandbox | null;
  /** Commits come from the checkout, and `origin` is never asked: its HEAD, and this one as the default branch. */
  localBase?: string;
}

/** One checkout of the user's, with what its worktrees share. */
export interface Clone extends WorkspaceOptions {
  /** Ours, for this clone. */
  folder: string;
  mirror: string;
  /** Changes when the mirror is made anew. */
  mirrorId: string;
  /** Names that the default branch had earlier in this run. */
  formerDefaults: Set<string>;
  hasIdentity?: boolean;
  fetches: number;
  sandbox: Sandbox | null;
  worktreeRoot: string;
  user: UserGit;
  store: Store;
  tokens: string[];
  /** For everything that runs in a worktree, git included. */
  envWithoutCredentials: Environment;
}

export async function openClone(options: WorkspaceOptions): Promise<Clone> {
  const { checkout, home, env, secrets = [] } = options;
  const folder = cloneFolder(home, checkout.root);
  // The checkout may be shallow, and have commits that origin lacks.
  const mirror = join(folder, options.localBase ? 'local.git' : 'mirror.git');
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
    mirrorId: '',
    formerDefaults: new Set(),
    fetches: 0,
    sandbox: options.sandbox ?? null,
    worktreeRoot: resolve(options.worktreeRoot ?? join(folder, 'worktrees')),
    user: await readUserGit(checkout, env),
    store: createStore(home, options.reporter),
    tokens: [...forgeTokensIn(env), ...secrets],
    envWithoutCredentials: withoutCredentials(env, { checkout: blocked, secrets }),
  };
}

export function warn(clone: Clone, event: string, message: string): void {
  clone.reporter.report({ level: 'warning', event, message });
}
