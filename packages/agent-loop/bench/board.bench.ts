// The board with 200 jobs: how soon the first screen has its data, and what it costs while nothing happens.
import { setTimeout as sleep } from 'node:timers/promises';
import { startBoard } from '../test/board/board.ts';
import { until } from '../test/support/until.ts';
import { judge, timed, withWorld } from './measure.ts';

const JOBS = 200;
const IDLE_MS = 20_000;

await withWorld({}, async (world) => {
  world.repo.seed({ pulls: JOBS });
  const cold = await startBoard(world);
  await cold.call('/api/status');
  await cold.command.kill('SIGINT');

  const { call } = await startBoard(world);
  const shown = async (): Promise<number> => {
    const { status } = (await call('/api/board')).repos[0];
    return status ? status.needsYou.length + status.inProgress.length : 0;
  };
  const firstMs = await timed(() => until(shown));
  const wholeMs = await timed(() => until(async () => (await shown()) === JOBS));
  judge(
    `started on a warm cache, the first jobs show in ${Math.round(firstMs)} ms, and all ${Math.round(wholeMs)} ms later`,
    firstMs < 1000,
  );
  const pageMs = await timed(shown);
  judge(`a page that opens then has all ${JOBS} in ${Math.round(pageMs)} ms`, pageMs < 1000);

  const before = world.standIn.requests.length;
  await sleep(IDLE_MS);
  const idle = world.standIn.requests.slice(before);
  const counted = idle.filter(({ status }) => status !== 304).length;
  judge(
    `idle: ${(idle.length * 60_000) / IDLE_MS} requests a minute, ${counted} of them counted`,
    counted === 0,
  );
});
