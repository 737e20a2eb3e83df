// Our own time in a turn: from a comment to the posted answer, with a push, an agent that takes no time, no
// gate and no added latency. The stand-in's time is in it, so it is an upper bound.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seedReadyPulls } from '../test/overnight/idle.ts';
import { until } from '../test/support/world.ts';
import { judge, median, timed, withWorld } from './measure.ts';

const TURNS = 9;
const TARGET_RATIO = 4;
const AGENT = `echo $$ > 1.txt; echo '{"outcome":"done","summary":"Done."}' > "$AGENT_LOOP_RESULT"`;

const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`${index}.txt`, `${index}\n`]));

await withWorld({ files }, async (world) => {
  const { repo, git } = world;
  const pulls = seedReadyPulls(world, TURNS);
  const args = [
    'run',
    ...pulls.map(String),
    '--role',
    'executor',
    '--interval',
    '0.05',
    '--agent-command',
    AGENT,
  ];
  const loop = world.spawnCli(args);
  await until(() => loop.stdout.match(/^MERGE_READY/gm)?.length === TURNS);

  const times = { ours: [] as number[], plain: [] as number[] };
  for (const pull of pulls) {
    repo.comment(pull, 'Change it.');
    times.ours.push(await timed(() => loop.waitFor(`#${pull} pushed`)));
    times.plain.push(await timed(() => plainGit(`plain-${pull}`)));
  }

  /** The git commands of such a turn, without a check, a record or a post. */
  function plainGit(name: string): void {
    const folder = join(world.root, name);
    git('fetch', 'origin');
    git('worktree', 'add', '--detach', folder, 'origin/main');
    writeFileSync(join(folder, '1.txt'), name);
    git('-C', folder, 'commit', '-am', 'Work');
    git('-C', folder, 'push', 'origin', `HEAD:refs/heads/${name}`);
  }

  const [ours, plain] = [median(times.ours), median(times.plain)];
  judge(
    `own time in a turn: median ${ours.toFixed(0)} ms, ${(ours / plain).toFixed(1)} times plain git's ${plain.toFixed(0)} ms (target ${TARGET_RATIO})`,
    ours <= TARGET_RATIO * plain,
  );
});
