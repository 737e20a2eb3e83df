import { ROLES, type Role } from '@agent-loop/core/internal';
import { runCi } from './ci.ts';
import { Machine } from './machine.ts';
import { disturb, mergeReady } from './people.ts';
import { checkTurns, findUnsettled } from './standing.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { World } from './world.ts';

const LOOK_EVERY_MS = 2 * MINUTE;
/** Longer than the slowest sweep, which is all that notices a late check. */
const SETTLES_WITHIN_MS = 240 * MINUTE;

type Crew = (readonly Role[])[];
const JUDGES: Role[] = ['reviewer', 'qa'];
const CREWS: [Crew, ...Crew[]] = [
  [ROLES],
  [ROLES, ROLES],
  [['executor'], JUDGES],
  [['executor'], ['executor'], JUDGES],
  [ROLES, ['executor'], JUDGES],
];

export interface HistoryOutcome {
  /** The rule that was broken and how; null when none was. */
  violation: string | null;
  /** All that happened, a line each. */
  script: string[];
  turns: number;
  merged: number;
}

/** One history: a stretch of trouble, then calm until the work has come to rest. */
export async function simulate(seed: number): Promise<HistoryOutcome> {
  const world = new World(seed);
  const { dice, timeline, truth, repo } = world;
  const isOver = (): boolean => world.violation !== null;
  runCi(world);
  openIssues(world);
  const machines = dice.oneOf(CREWS).map((roles, index) => new Machine(world, `runner-${index + 1}`, roles));

  for (let count = dice.between(1, 8); count > 0 && !isOver(); count--) {
    // Races are found just after a write, so trouble is timed by writes more than by the clock.
    const writes = repo.state.changed.length + dice.between(1, 10);
    await timeline.runFor(3 * MINUTE, () => isOver() || repo.state.changed.length >= writes);
    await timeline.runFor(dice.between(0, dice.oneOf([2 * SECOND, 40 * SECOND])), isOver);
    const life = dice.oneOf(machines)?.life;
    if (world.weather.crashes > 0 && dice.chance(0.1)) life?.crash('at random');
    else if (dice.chance(0.05)) life?.suspend();
    else if (dice.chance(0.1)) mergeReady(world);
    else disturb(world);
    await checkTurns(world);
  }

  world.isCalm = true;
  world.note('world', 'nothing fails from here on');
  await settle(world, dice.chance(0.7));
  const merged = truth.ourPulls().filter(({ state }) => state === 'merged').length;
  return { violation: world.violation, script: world.script, turns: truth.turns, merged };
}

function openIssues(world: World): void {
  const { dice, repo, truth } = world;
  for (let count = dice.oneOf([1, 1, 1, 2, 2, 3]); count > 0; count--) {
    const dependency = dice.chance(0.4) ? (dice.oneOf([...truth.issues.keys()]) ?? null) : null;
    const body = `- It works${dependency ? `\n\nDepends on #${dependency}` : ''}`;
    const number = repo.createIssue({ title: 'Work', body });
    truth.issues.set(number, dependency);
    world.did('operator', `opens #${number}${dependency ? `, which depends on #${dependency}` : ''}`);
  }
}

/** At rest means settled, with nothing written since the last look. */
async function settle(world: World, isOperatorMerging: boolean): Promise<void> {
  const { timeline, repo } = world;
  const deadline = timeline.now() + SETTLES_WITHIN_MS;
  while (world.violation === null) {
    const writes = repo.state.changed.length;
    await timeline.runFor(LOOK_EVERY_MS, () => world.violation !== null);
    if (isOperatorMerging) mergeReady(world);
    const problem = repo.state.changed.length > writes ? 'the writes do not end' : await findUnsettled(world);
    if (problem === null) return;
    if (timeline.now() > deadline) world.violate('unsettled', problem);
  }
}
