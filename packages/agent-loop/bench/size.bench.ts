// How core's decisions grow with their input. The forge is in memory, so no request hides a slow rule.
import {
  computePollSignals,
  computeWatchSignals,
  DEFAULT_CONFIG,
  parseConfig,
  pickNext,
} from '@agent-loop/core/internal';
import { MemoryRepo, snapshotOf, VirtualClock } from '@agent-loop/testkit/internal';
import { chainedIssue, talk } from '../test/size/repositories.ts';

const FACTOR = 8;
/** Linear growth is 1 and quadratic is 8. The rest is room for sorting, caches and a busy machine. */
const MAX_COST_RATIO = 2;
const ROUNDS = 7;

const clock = new VirtualClock();
const reading = parseConfig(null);
const context = { reading, now: clock.now() };

const CASES: [string, number, (repo: MemoryRepo, size: number) => () => unknown][] = [
  [
    'open pull requests, pr-watch',
    1000,
    (repo, size) => {
      for (let count = 0; count < size; count++) talk(repo, repo.openPull(), 5);
      const snapshots = repo.pulls().map(({ number }) => snapshotOf(repo.state, number));
      return () => computeWatchSignals('reviewer', snapshots, null, context);
    },
  ],
  [
    'issues in a chain, pick-next',
    5000,
    (repo, size) => {
      for (let number = 1; number <= size; number++) repo.createIssue(chainedIssue(number, size));
      return () => pickNext(repo.forge(), DEFAULT_CONFIG, {});
    },
  ],
  [
    'comments, pr-poll',
    2000,
    (repo, size) => {
      talk(repo, repo.openPull(), size);
      const snapshot = snapshotOf(repo.state, 1);
      return () => computePollSignals(snapshot, null, context);
    },
  ],
];

/** Processor time, which other work on the machine disturbs least. */
async function millisecondsOf(work: () => unknown, times: number): Promise<number> {
  const start = process.cpuUsage();
  for (let count = 0; count < times; count++) await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / times;
}

for (const [name, size, prepare] of CASES) {
  const [small, large] = [
    prepare(new MemoryRepo(clock), size),
    prepare(new MemoryRepo(clock), size * FACTOR),
  ];
  let [smallMs, largeMs] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    smallMs = Math.min(smallMs, await millisecondsOf(small, FACTOR));
    largeMs = Math.min(largeMs, await millisecondsOf(large, 1));
  }
  const ratio = largeMs / smallMs / FACTOR;
  const times = `${smallMs.toFixed(0)} ms at ${size}, ${largeMs.toFixed(0)} ms at ${size * FACTOR}`;
  console.log(
    `${ratio <= MAX_COST_RATIO ? 'ok  ' : 'MISS'} ${name}: ${times}; each costs ${ratio.toFixed(2)}x`,
  );
  if (ratio > MAX_COST_RATIO) process.exitCode = 1;
}
