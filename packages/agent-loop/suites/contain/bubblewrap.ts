import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../../test/support/world.ts';

export function addBubblewrap({ bin }: Pick<Machine, 'bin'>) {
  symlinkSync(
    execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim(),
    join(bin, 'bwrap'),
  );
}

/** The value of `contain-hosts` that lets a contained `world.agent()` reach its test. */
export function hostOf(agent: string) {
  return `localhost:${agent.split(' ').at(-2)}`;
}
