// For this repository's own tests. Nothing here is promised to anyone else.

export { VirtualClock } from './memory/clock.ts';
export { snapshotOf } from './memory/forge.ts';
export { MemoryRepo } from './memory/repo.ts';
export { MemoryStore } from './memory/store.ts';
export { FORGE_CONTRACT } from './ports/forge-contract.ts';
export { coreStage, FIRST_FILES } from './scenarios/core-stage.ts';
export { play } from './scenarios/play.ts';
export { parseScenarios, runsOf, type Scenario } from './scenarios/script.ts';
export type { Hideable, Stage } from './scenarios/stage.ts';
export { postVerdict, scriptedBot } from './simulation/bot.ts';
export { assessBy } from './simulation/commands.ts';
export { Dice } from './simulation/dice.ts';
export { type HistoryOutcome, simulate } from './simulation/simulate.ts';
export { Timeline } from './simulation/timeline.ts';
