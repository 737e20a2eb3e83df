import type { Agents, Clock, Forge, LeakScanner, Notifier, Reporter, Store } from '@agent-loop/core/internal';
import { connectGitHub, type GitHubOptions } from '@agent-loop/github';
import {
  type AgentsOptions,
  createAgents,
  createClock,
  createLeakScanner,
  createNotifier,
  createStore,
  createWorkspace,
  type GitWorkspace,
  type LeakScannerOptions,
  type NotifierOptions,
  type WorkspaceOptions,
} from '@agent-loop/runtime';

/** How the commands make their ports. Replace one through `createCli({ ports })`. */
export interface PortFactories {
  clock(signal: AbortSignal): Clock;
  store(home: string, reporter: Reporter): Store;
  forge(options: GitHubOptions): Forge;
  workspace(options: WorkspaceOptions): GitWorkspace;
  agents(options: AgentsOptions): Promise<Agents>;
  notifier(options: NotifierOptions): Notifier;
  leakScanner(options: LeakScannerOptions): LeakScanner;
}

export const defaultPorts: PortFactories = {
  clock: createClock,
  store: createStore,
  forge: connectGitHub,
  workspace: createWorkspace,
  agents: createAgents,
  notifier: createNotifier,
  leakScanner: createLeakScanner,
};
