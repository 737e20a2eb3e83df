import { ROLES, type Role } from '@agent-loop/core/internal';
import { runBot } from './bot.ts';
import { runCi } from './ci.ts';
import { prReview, run } from './commands.ts';
import { greploop } from './greploop.ts';
import { Machine } from './machine.ts';
import { disturb, mergeReady } from './people.ts';
import { openProposedIssue } from './proposals.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { checkTurns, findUnsettled } from './turns.ts';
import { type Plot, World } from './world.ts';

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
  script(): string[];
  turns: number;
  merged: number;
}

/** One history: a stretch of trouble, then calm until the work has come to rest. */
export async function simulate(seed: number, plot?: Plot): Promise<HistoryOutcome> {
  const world = new World(seed, plot);
  const { dice, timeline, truth, repo } = world;
  const isOver = (): boolean => world.violation !== null;
  const machines = setOut(world);
  if (world.plot === 'race') await timeline.runFor(10 * MINUTE, () => isOver() || repo.pulls().length > 0);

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
    if (world.plot !== 'pull') await checkTurns(world);
  }

  world.isCalm = true;
  world.note('world', 'nothing fails from here on');
  await settle(world, machines, dice.chance(0.7));
  const merged = truth.ourPulls().filter(({ state }) => state === 'merged').length;
  return { violation: world.violation, script: () => world.script(), turns: truth.turns, merged };
}

/** The machines of a history. More join the list as pull requests appear. */
function setOut(world: World): Machine[] {
  const { plot, dice, repo, truth, timeline } = world;
  if (plot === 'greploop') return [new Machine(world, 'greploop', greploop(world))];
  const machines: Machine[] = [];
  runCi(world);
  if (plot === 'race' || plot === 'pull') {
    runBot(world);
    const seen = new Set<number>();
    world.watchers.push(() => {
      for (const { number } of truth.ourPulls().filter(({ number }) => !seen.has(number))) {
        seen.add(number);
        for (let count = dice.between(1, plot === 'pull' ? 2 : 1); count > 0; count--) {
          const name = `review-${number}${'ab'[count - 1]}`;
          timeline.after(dice.between(0, MINUTE), () =>
            machines.push(new Machine(world, name, prReview(world, number))),
          );
        }
      }
    });
  }
  if (plot === 'pull') {
    const number = repo.openPull();
    truth.issues.set(number, null);
    world.did('operator', `opens the pull request #${number}`);
    return machines;
  }
  if (plot === 'proposals') openProposedIssue(world);
  else openIssues(world);
  for (const [index, roles] of dice.oneOf(CREWS).entries()) {
    world.note(`runner-${index + 1}`, `takes the turns of ${roles.join(', ')}`);
    machines.push(new Machine(world, `runner-${index + 1}`, run(world, roles)));
  }
  return machines;
}

function openIssues(world: World): void {
  const { dice, repo, truth } = world;
  for (let count = world.plot === 'race' ? 1 : dice.oneOf([1, 1, 1, 2, 2, 3]); count > 0; count--) {
    const dependency = dice.chance(0.4) ? (dice.oneOf([...truth.issues.keys()]) ?? null) : null;
    const body = `- It works${dependency ? `\n\nDepends on #${dependency}` : ''}`;
    const number = repo.createIssue({ title: 'Work', body });
    truth.issues.set(number, dependency);
    world.did('operator', `opens #${number}${dependency ? `, which depends on #${dependency}` : ''}`);
  }
}

/** At rest means settled, with nothing written since the last look. */
async function settle(world: World, machines: Machine[], isOperatorMerging: boolean): Promise<void> {
  const { timeline, repo } = world;
  const deadline = timeline.now() + SETTLES_WITHIN_MS;
  while (world.violation === null) {
    const writes = repo.state.changed.length;
    await timeline.runFor(LOOK_EVERY_MS, () => world.violation !== null);
    if (isOperatorMerging) mergeReady(world);
    const unended = machines.find(({ command, hasEnded }) => command.name !== 'run' && !hasEnded);
    let problem = unended ? `${unended.name} does not end` : null;
    if (repo.state.changed.length > writes) problem = 'the writes do not end';
    if (world.plot !== 'pull') problem ??= await findUnsettled(world);
    if (problem === null) return;
    if (timeline.now() > deadline) world.violate('unsettled', problem);
  }
}
