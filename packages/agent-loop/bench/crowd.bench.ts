// What pull requests that wait for the operator cost the rest. These are counts and virtual times, so a busy
// machine does not change them.
import { freezeLists, seedReadyPulls, watchIdly } from '../test/overnight/idle.ts';
import { until } from '../test/support/world.ts';
import { judge, withWorld } from './measure.ts';

const WAITING = 300;
const MAX_BEFORE_CLAIM = 60;
const MAX_FOR_A_LOOK = 6;
const MANY = 1000;
const LATE_RED_MS = 60_000;
const config = { 'max-open-prs': WAITING + 1 };
/** Enough that no pause for the quota lies in what is measured. */
const standIn = { rateLimit: 100_000 };

await withWorld({ config, standIn }, async (world) => {
  seedReadyPulls(world, WAITING);
  const issue = world.repo.createIssue({ title: 'New work' });
  const claimIndex = (): number =>
    world.standIn.requests.findIndex(
      ({ method, path }) => method === 'POST' && path.includes(`/issues/${issue}/`),
    );
  const loop = world.spawnCli(['run', '--agent-command', world.agent(() => undefined)]);
  await Promise.race([
    until(() => claimIndex() >= 0),
    loop.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  judge(
    `requests before the first claim, cold cache, ${WAITING} pull requests waiting: ${claimIndex()} (target ${MAX_BEFORE_CLAIM})`,
    claimIndex() <= MAX_BEFORE_CLAIM,
  );
});

/** Counted requests until the cache is warm. */
function firstLooks(own: number, outsiders: number): Promise<number> {
  return withWorld({ standIn }, async (world) => {
    seedReadyPulls(world, own);
    for (let count = 0; count < outsiders; count++) world.repo.openPull({ fork: true, as: 'outsider' });
    freezeLists(world);
    return (await watchIdly(world, [[]], 0)).warmUp.charged;
  });
}

const [alone, crowded, withOutsiders] = [
  await firstLooks(0, 0),
  await firstLooks(WAITING, 0),
  await firstLooks(0, 50),
];
const each = (crowded - alone) / WAITING;
judge(
  `counted requests for a first look at each, shared lists included: ${each.toFixed(2)} (target ${MAX_FOR_A_LOOK})`,
  Math.round(each) <= MAX_FOR_A_LOOK,
);
const outsiders = (withOutsiders - alone) / 50;
judge(`the same for an outsider's: ${outsiders.toFixed(2)} (target 0)`, Math.round(outsiders) === 0);

await withWorld({ standIn }, async (world) => {
  const { repo } = world;
  const [oldest = 0] = seedReadyPulls(world, MANY);
  freezeLists(world);
  let redAt: number | undefined;
  let delayMs = Infinity;
  // The reviewer's role alone starts no turn on red CI.
  await watchIdly(world, [['--role', 'reviewer']], 5 * LATE_RED_MS, (now) => {
    if (redAt === undefined) repo.setCheck(oldest, { name: 'late', conclusion: 'failure' });
    redAt ??= now;
    if (!repo.labels(oldest).includes('needs-operator')) delayMs = now - redAt;
    return delayMs < Infinity;
  });
  judge(
    `a late red check on the oldest run of ${MANY} takes the label off after ${(delayMs / 1000).toFixed(0)} s (target ${LATE_RED_MS / 1000} s)`,
    delayMs <= LATE_RED_MS,
  );
});
