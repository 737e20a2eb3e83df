import type { Clock, Forge, Reporter, Store } from '@agent-loop/core/internal';
import { connectGitHub, type GitHubOptions } from '@agent-loop/github';
import { createClock, createStore } from '@agent-loop/runtime';

/** How the commands make their ports. Replace one through `createCli({ ports })`. */
export interface PortFactories {
  clock(signal: AbortSignal): Clock;
  store(home: string, reporter: Reporter): Store;
  forge(options: GitHubOptions): Forge;
}

export const defaultPorts: PortFactories = {
  clock: createClock,
  store: createStore,
  forge: connectGitHub,
};
