import { mkdtemp } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Sandbox } from '../contain/sandbox.ts';
import type { Checkout } from '../git/checkout.ts';
import { type GitOptions, git } from '../git/git.ts';
import type { Environment } from '../processes/run-process.ts';
import { withoutCredentials } from '../processes/without-credentials.ts';
import { removeAll } from '../state/files.ts';

export interface CheckoutEditsOptions {
  checkout: Checkout;
  home: string;
  env: Environment;
  /** Values that no hook may see, besides the forge's tokens. */
  secrets?: readonly string[];
  signal?: AbortSignal;
  /** Contains the hooks. */
  sandbox?: Sandbox | null;
}

/** An agent can write to this repository, so git starts neither a hook nor a monitor by itself. */
export const INERT = ['--literal-pathspecs', '-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false'];

/** The same output whatever the user's diff settings. */
export const PLAIN_DIFF = [
  '-p',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

export function unprivileged(options: CheckoutEditsOptions): GitOptions {
  return {
    cwd: options.checkout.root,
    env: withoutCredentials(options.env, options),
    signal: options.signal,
  };
}

export function inertGit(
  options: CheckoutEditsOptions,
  args: readonly string[],
  more: Partial<GitOptions> = {},
): Promise<string> {
  return git([...INERT, ...args], { ...unprivileged(options), ...more });
}

/** Stages exactly these paths, whether they are changed, new or deleted. */
export async function stage(
  options: CheckoutEditsOptions,
  paths: readonly string[],
  variables?: Environment,
): Promise<void> {
  const stdin = paths.map((path) => `${path}\0`).join('');
  await inertGit(options, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
    stdin,
    variables,
  });
}

/** Runs `work` with an index that holds HEAD and these paths, and leaves the user's own index alone. */
export async function withStaged<Value>(
  options: CheckoutEditsOptions,
  paths: readonly string[],
  work: (variables: Environment, scratchFolder: string) => Promise<Value>,
): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'agent-loop-index-'));
  try {
    const variables = { GIT_INDEX_FILE: join(folder, 'index') };
    await inertGit(options, ['read-tree', 'HEAD'], { variables });
    await stage(options, paths, variables);
    return await work(variables, folder);
  } finally {
    await removeAll(folder);
  }
}
