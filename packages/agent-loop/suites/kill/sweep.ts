import { describe, expect, test } from 'vitest';
import type { CliResult } from '../../test/support/cli-process.ts';
import { sampled } from '../../test/support/sample.ts';
import type { Machine, World } from '../../test/support/world.ts';
import { type KillPoint, layTripwire } from './tripwire.ts';

/** Longer than a launch record holds an issue at the default turn-timeout. */
const PAST_THE_LEASE_MS = 40 * 60_000;

/** One telling of a story, which is killed at most once. */
export interface Telling {
  /** Runs the command to exit 0, through the kill and the restart if they come. */
  carryOn(args: string[], agent: string, whileDown?: () => void): Promise<CliResult>;
  /** Runs it once more on the machine where the story began. */
  runAtHome(args: string[], agent: string): Promise<CliResult>;
  /** Whether another machine has taken over. */
  hasMoved(): boolean;
  /** An `expect` that shows all that was printed when it fails. */
  check(actual: unknown, what: string): ReturnType<typeof expect>;
}

export interface Story<Stage extends World> {
  create(): Promise<Stage>;
  /** Plays it, and checks how it came out. */
  play(stage: Stage, telling: Telling): Promise<void>;
  /** Every kind of point that it passes, records aside. */
  kinds: string[];
  /** False for a loop whose truth is on its own disk. */
  canMove: boolean;
  /** What another machine may say, with exit 10, when it leaves the end to the first. */
  handOver?: string;
}

/** Adds a test for each point of an undisturbed telling, so a write that is added later is covered by itself. */
export async function sweep<Stage extends World>(story: Story<Stage>): Promise<void> {
  const { points } = await tell(story, null, null);
  test('the story makes every kind of write', () => {
    const kinds = points.map(({ kind, what }) => (kind === 'write' ? what : kind));
    expect(new Set(kinds)).toEqual(new Set([...story.kinds, 'record']));
  });

  for (const point of sampled(points)) {
    const killAndRestartIn = async (clone: string | null) =>
      expect((await tell(story, point, clone)).wasKilled).toBe(true);
    describe.concurrent(`kill -9 ${point.when} ${point.kind} ${point.count} ${point.what}`, () => {
      test('and a restart here', () => killAndRestartIn(null));
      // Another machine sees no record. To it, after one write is much like before the next, so half of
      // them have the first clone's folder name, as on a CI runner, and half have another.
      if (story.canMove && point.kind !== 'record')
        test('and a restart on another machine', () =>
          killAndRestartIn(point.when === 'after' ? 'clone' : 'other'));
    });
  }
}

/** `clone` names the folder on the machine that carries on after the kill; null is the same machine. */
async function tell<Stage extends World>(story: Story<Stage>, point: KillPoint | null, clone: string | null) {
  const stage = await story.create();
  const tripwire = layTripwire(stage, point);
  let machine: Machine = stage;
  let wasKilled = false;
  let output = '';
  const check = (actual: unknown, what: string) => expect(actual, `${what}\n${output}`);

  async function runOn(where: Machine, args: string[], agent: string): Promise<CliResult> {
    const result = await tripwire.run(where, args, agent);
    output += `--- ${args[0]}\n${result.stdout}${result.stderr}`;
    return result;
  }

  async function carryOn(args: string[], agent: string, whileDown?: () => void): Promise<CliResult> {
    let result = await runOn(machine, args, agent);
    if (result.exitCode === null && !wasKilled) {
      wasKilled = true;
      whileDown?.();
      if (clone !== null) {
        machine = stage.machine({ clone });
        stage.standIn.clock.advance(PAST_THE_LEASE_MS);
      }
      result = await runOn(machine, args, agent);
    }
    const isHandedOver = machine !== stage && story.handOver && result.stdout.includes(story.handOver);
    check(result.exitCode, 'it ends well').toBe(isHandedOver ? 10 : 0);
    return result;
  }

  try {
    await story.play(stage, {
      carryOn,
      check,
      runAtHome: (args, agent) => runOn(stage, args, agent),
      hasMoved: () => machine !== stage,
    });
    return { wasKilled, points: tripwire.passed() };
  } finally {
    await stage.close();
  }
}
