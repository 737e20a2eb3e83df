import { MemoryRepo, VirtualClock } from '@agent-loop/testkit/internal';

export const BUG = { path: 'a.js', line: 1, title: 'The counter overflows', blocks: true };
export const NIT = { path: 'b.js', line: 1, title: 'Prefer another name', blocks: false };

/** Pull request #1 on a forge in memory. */
export function memoryPull() {
  const clock = new VirtualClock();
  const repo = new MemoryRepo(clock);
  repo.openPull();
  clock.advance(1000);
  return {
    clock,
    repo,
    snapshot: () => repo.forge().snapshot(1),
    push() {
      clock.advance(1000);
      repo.pushToPull(1, { 'a.js': String(clock.now()) });
      clock.advance(1000);
    },
  };
}
