import { hashText, type Prover } from '@agent-loop/core/internal';
import type { Life } from './life.ts';
import { SECOND } from './timeline.ts';
import type { World } from './world.ts';

export const CRITERIA = [{ criterion: 'It works', evidence: 'a.test.js', check: 'node a.test.js' }];

/** A fact of the commit, the same on every machine and whether or not anybody has looked. One in four is. */
export function isRefuted({ seed }: World, head: string): boolean {
  return hashText(`${seed} ${head}`) < '4';
}

/** A stand-in for running the checks. No agent of the simulation gives a repro. */
export function simulatedProver(world: World, life: Life): Prover {
  return {
    async prove({ head, checks }) {
      await life.sleep(20 * SECOND);
      life.mayFail('from git fetch');
      const verdict = isRefuted(world, head) ? 'refuted' : 'shown';
      world.note('prover', `finds ${head.slice(0, 7)} ${verdict}`);
      const cells = { verdict, reason: 'so it ran', withoutChange: 'fails', withChange: 'passes' } as const;
      const advice = { changedExpectations: [], unguarded: [], hunks: { total: 0, untried: 0 } };
      return { head, checks: checks.map((check) => ({ ...check, ...cells })), ...advice };
    },
    readReproFiles: async () => ({ kind: 'read', files: [] }),
    reproduce: async () => [],
  };
}
