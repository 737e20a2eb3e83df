import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readMarker } from '@agent-loop/core/internal';
import { APPROVED, findings, run as runUntilIdle, type Script } from '../../../test/run/project.ts';
import type { Machine } from '../../../test/support/machine.ts';
import type { GiteaRepo } from './repo.ts';
import type { GiteaWorld } from './world.ts';

export const ISSUE = { title: 'Greet people', body: '- It greets' };

/** At the other tests' pace, a runner's looks alone would keep the server busy. */
export const PACE = ['--interval', '2'];

/** Runs until idle, and resolves to all that was printed. */
export function run(world: GiteaWorld, machine: Machine, script: Script = {}): Promise<string> {
  return runUntilIdle(world, script, PACE, machine);
}

/** Finds a fault until the executor has addressed it. */
export const FUSSY: Script = {
  review: ({ workdir }) => (existsSync(join(workdir, 'fix.txt')) ? APPROVED : findings('It shouts')),
};

export async function markersOn(repo: GiteaRepo, ...numbers: number[]) {
  const comments = await Promise.all(numbers.map((number) => repo.comments(number)));
  return comments.flat().flatMap(({ body }) => readMarker(body)?.marker ?? []);
}

export async function claimsOn(repo: GiteaRepo, issue: number): Promise<number> {
  return (await repo.comments(issue)).filter(({ body }) => body.includes('Claimed by')).length;
}
