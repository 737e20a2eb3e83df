// For this repository's own tests. Nothing here is promised to anyone else.

export { VirtualClock } from './memory/clock.ts';
export { snapshotOf } from './memory/forge.ts';
export { MemoryRepo } from './memory/repo.ts';
export { MemoryStore } from './memory/store.ts';
export { type HistoryOutcome, simulate } from './simulation/simulate.ts';
