import type {
  Agents,
  CheckoutEdits,
  Clock,
  Forge,
  LeakScanner,
  LocalReviewer,
  Notifier,
  Reporter,
  Store,
} from '@agent-loop/core/internal';
import { createCliReviewer, type GreptileOptions } from '@agent-loop/greptile';
import {
  type AgentsOptions,
  type CheckoutEditsOptions,
  createAgents,
  createCheckoutEdits,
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
import type { ForgeOptions } from './forges/forge-kind.ts';
import { connectForge } from './forges/index.ts';

/** How the commands make their ports. Replace one through `createCli({ ports })`. */
export interface PortFactories {
  clock(signal: AbortSignal): Clock;
  store(home: string, reporter: Reporter): Store;
  forge(options: ForgeOptions): Forge;
  workspace(options: WorkspaceOptions): GitWorkspace;
  agents(options: AgentsOptions): Promise<Agents>;
  notifier(options: NotifierOptions): Notifier;
  leakScanner(options: LeakScannerOptions): LeakScanner;
  localReviewer(options: GreptileOptions): LocalReviewer;
  checkoutEdits(options: CheckoutEditsOptions): CheckoutEdits;
}

export const defaultPorts: PortFactories = {
  clock: createClock,
  store: createStore,
  forge: connectForge,
  workspace: createWorkspace,
  agents: createAgents,
  notifier: createNotifier,
  leakScanner: createLeakScanner,
  localReviewer: createCliReviewer,
  checkoutEdits: createCheckoutEdits,
};
