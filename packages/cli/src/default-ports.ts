import type { Clock, Reporter, Store } from '@agent-loop/core/internal';
import { createClock, createStore } from '@agent-loop/runtime';

/** How the commands make their ports. Replace one through `createCli({ ports })`. */
export interface PortFactories {
  clock(signal: AbortSignal): Clock;
  store(home: string, reporter: Reporter): Store;
}

export const defaultPorts: PortFactories = {
  clock: createClock,
  store: createStore,
};
