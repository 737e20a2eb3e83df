// One issue from claim to merge: a finding, the operator's comments, two pushes, and the clearing up.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { APPROVED, createProject, findings, WILLING } from '../../test/run/project.ts';
import type { Machine, World } from '../../test/support/world.ts';
import { type KillPoint, layTripwire, type Tripwire } from './tripwire.ts';

/** Longer than a launch record holds an issue at the default turn-timeout. */
const PAST_THE_LEASE_MS = 40 * 60_000;
export const PULL = 2;

export interface Story {
  world: World;
  tripwire: Tripwire;
  /** What the operator wrote, and has a right to see answered. */
  remarks: { id: number; text: string }[];
  wasKilled: boolean;
  output: string;
}

/** Plays the story, and hands it to `check`. After the kill, `restart` says which machine carries on. */
export async function tell(
  point: KillPoint | null,
  restart: (world: World) => Machine,
  check: (story: Story) => void,
): Promise<void> {
  const world = await createProject({ keep: true });
  try {
    const story = { world, tripwire: layTripwire(world, point), remarks: [], wasKilled: false, output: '' };
    await play(story, restart);
    check(story);
  } finally {
    await world.close();
  }
}

async function play(story: Story, restart: (world: World) => Machine): Promise<void> {
  const { world, tripwire, remarks } = story;
  const { repo } = world;
  const remark = (number: number, text: string) => remarks.push({ text, id: repo.comment(number, text) });
  remark(1, 'Keep it short.');
  const agent = world.agent((turn) => {
    const { task } = turn.brief;
    if (task === 'address' && turn.prompt.includes('It shouts')) turn.write({ 'quiet.txt': 'Quiet now\n' });
    if (task !== 'review') return WILLING[task](turn);
    if (existsSync(join(turn.workdir, 'quiet.txt'))) return APPROVED;
    const body = 'Is this line needed?';
    if (!remarks.some(({ text }) => text === body)) {
      remark(PULL, 'Say why, too.');
      remarks.push({ text: body, id: repo.inlineComment(PULL, { path: 'issue-1.txt', line: 1, body }) });
    }
    return findings('It shouts');
  });

  async function runOn(machine: Machine) {
    const args = ['run', '--until-idle', '--interval', '0.1', '--agent-command', tripwire.around(agent)];
    const started = machine.spawnCli(args);
    tripwire.watch(started);
    const result = await started.done;
    story.output += `--- run\n${result.stdout}${result.stderr}`;
    return result;
  }

  /** Runs until idle, through the kill if it comes. */
  let machine: Machine = world;
  async function carryOn(): Promise<string> {
    let result = await runOn(machine);
    if (result.exitCode === null && !story.wasKilled) {
      story.wasKilled = true;
      if (repo.issue(1).state === 'open')
        remark(repo.pulls().length > 0 ? PULL : 1, 'Written while you were down.');
      machine = restart(world);
      if (machine !== world) world.sandbox.clock.advance(PAST_THE_LEASE_MS);
      result = await runOn(machine);
    }
    expect(result.exitCode, story.output).toBe(0);
    return result.stdout;
  }

  expect(await carryOn(), story.output).toContain(`MERGE_READY #${PULL}`);
  if (machine !== world) {
    // The machine that died comes back with a journal that has been overtaken.
    const before = [world.turns.length, repo.pull(PULL).head];
    expect((await runOn(world)).stdout, story.output).toContain(`MERGE_READY #${PULL}`);
    expect([world.turns.length, repo.pull(PULL).head], story.output).toEqual(before);
  }
  repo.merge(PULL);
  await carryOn();
}
