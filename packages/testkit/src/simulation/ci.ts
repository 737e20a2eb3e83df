import { MINUTE, SECOND } from './timeline.ts';
import type { World } from './world.ts';

/** One check on each head. It can register after the grace time, fail, and be run again. */
export function runCi(world: World): void {
  const { repo, dice, timeline } = world;
  const started = new Set<string | number>();

  function set(head: string, conclusion?: string): void {
    repo.setCheck(head, { conclusion, log: 'the log' });
    world.did('CI', `${conclusion ?? 'starts'} on ${head.slice(0, 7)}`);
  }

  function once(key: string | number, delayMs: number, happen: () => void): void {
    if (!started.has(key)) timeline.after(delayMs, happen);
    started.add(key);
  }

  world.watchers.push(() => {
    for (const { head } of world.truth.ourPulls()) {
      if (!started.has(head))
        once(head, dice.between(SECOND, world.strikes('lateCi') ? 4 * MINUTE : 20 * SECOND), () => set(head));
      const check = repo.checks(head).at(-1);
      if (check?.state === 'pending')
        once(check.id, dice.between(5 * SECOND, 2 * MINUTE), () =>
          set(head, world.strikes('redCi') ? 'failure' : 'success'),
        );
    }
  });
}
