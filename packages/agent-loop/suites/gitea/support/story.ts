import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readMarker } from '@agent-loop/core/internal';
import { APPROVED, findings, type Script } from '../../../test/run/project.ts';
import type { GiteaRepo } from './repo.ts';

export const ISSUE = { title: 'Greet people', body: '- It greets' };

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
