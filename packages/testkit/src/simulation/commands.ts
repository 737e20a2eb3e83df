// `run` and `pr review`, put together from the real agenda, engine, loops and driver as the command line does it.
import {
  type Assessment,
  type AssessOptions,
  assess,
  botReasonsFor,
  type Clock,
  type ConfigReading,
  createEngine,
  createPrReview,
  driveHeadless,
  EXIT,
  IssueAgenda,
  type PullSnapshot,
  type Role,
  single,
} from '@agent-loop/core/internal';
import { scriptedBot } from './bot.ts';
import { type Command, INTERVAL_MS } from './machine.ts';
import { MINUTE } from './timeline.ts';
import type { World } from './world.ts';

type Assess = (snapshot: PullSnapshot, reading: ConfigReading, options?: AssessOptions) => Assessment;

export function assessBy(clock: Pick<Clock, 'now' | 'gaps'>): Assess {
  return (snapshot, reading, options) => {
    const moment = { now: clock.now(), gaps: clock.gaps() };
    const botReasons = botReasonsFor(scriptedBot, snapshot, reading, moment);
    return assess(snapshot, reading, moment.now, { gaps: moment.gaps, botReasons, ...options });
  };
}

export function run({ repo, config, dice }: World, roles: readonly Role[]): Command {
  return {
    name: 'run',
    async start({ ports, runner, startId, options }) {
      const agenda = new IssueAgenda(ports, {
        repo: repo.state.repository.name,
        defaultBranch: repo.state.repository.defaultBranch,
        runner,
        startId,
        assess: assessBy(ports.clock),
        reviewBot: () => scriptedBot,
        config,
        scope: {},
        intervalMs: INTERVAL_MS,
        isOneShot: false,
      });
      await driveHeadless(agenda, ports, { ...options, roles, parallel: dice.between(1, 2) });
    },
  };
}

/** Where another runner holds the pull request, the operator tries again a little later. */
export function prReview(world: World, number: number): Command {
  const { repo, dice, truth } = world;
  const merge = dice.chance(0.5) ? 'passed' : 'off';
  return {
    name: 'pr review',
    async start({ ports, life, runner, startId, options }) {
      for (let tries = 1; ; tries++) {
        const loop = createPrReview({
          bot: () => scriptedBot,
          runner,
          repository: repo.state.repository,
          number,
          startId: `${startId}-${tries}`,
          merge,
          maxRounds: null,
          intervalMs: INTERVAL_MS,
          timeoutMs: 8 * MINUTE,
          saved: null,
        });
        const end = await driveHeadless(single(createEngine(loop, ports)), ports, options);
        const [headline = ''] = end?.text.split('\n') ?? [];
        world.note(life.name, `ends: ${headline}`);
        if (/and it is ready to merge/.test(headline)) truth.noteBotsWord(number, 'called ready', life);
        if (end?.exitCode !== EXIT.lockHeld) return;
        await life.sleep(dice.between(1, 2 * MINUTE));
      }
    },
  };
}
