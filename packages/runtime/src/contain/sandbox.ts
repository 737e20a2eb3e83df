import { type Config, type Reporter, UsageError } from '@agent-loop/core/internal';
import type { Checkout } from '../git/checkout.ts';
import type { Environment } from '../processes/run-process.ts';
import { parseHost } from './hosts.ts';

export interface SandboxOptions {
  config: Pick<Config, 'contain' | 'containRead' | 'containWrite' | 'containHosts'>;
  /** Our state, which no contained command sees. */
  home: string;
  checkout?: Pick<Checkout, 'root'> | null;
  /** Our own environment. */
  env: Environment;
  reporter: Reporter;
  /** The variables that hold the key of any agent tool. */
  agentKeys?: readonly string[];
}

/** What all the contained commands of one run have in common. */
export type Sandbox = Omit<SandboxOptions, 'config'> &
  Record<'read' | 'write' | 'hosts', readonly string[]> & {
    /** Set for a contributor's code, which gets no secret of the environment either: package caches that nothing else uses. */
    ownCaches?: string;
  };

/** What one command gets besides its folder, the system, the toolchains and the package registries. */
export interface Access {
  /** Paths may start with `~/`, and need not exist. The longest path decides, so one may lie in `write`. */
  read?: readonly string[];
  write?: readonly string[];
  /** `host`, `*.host`, `host:port`, `localhost:port` or a URL. */
  hosts?: readonly string[];
  /** An agent wrote the command, so the files that it names are not opened to it. */
  isAgentsCommand?: boolean;
  /** The files that these commands of the operator's name are opened to it all the same. */
  ownCommands?: readonly string[];
  /** No network at all, which makes the start quicker. */
  isOffline?: boolean;
  /** The agent keys that stay in its environment. */
  keys?: readonly string[] | 'all';
}

/** Null with `contain: off`. */
export function sandboxOf({ config, ...options }: SandboxOptions): Sandbox | null {
  if (!config.contain) return null;
  const { containRead: read = [], containWrite: write = [], containHosts: hosts = [] } = config;
  const wrong = hosts.find((host) => parseHost(host) === null);
  if (wrong !== undefined) {
    throw new UsageError(
      `contain-hosts: ${JSON.stringify(wrong)} is no host; write example.com, *.example.com, example.com:8443 or localhost:5432`,
    );
  }
  return { ...options, read, write, hosts };
}
