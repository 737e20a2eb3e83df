// The board with 200 jobs: how soon its first screen shows, what it costs while idle, and what it costs other commands.
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { startBoard } from '../test/board/board.ts';
import { until } from '../test/support/until.ts';
import type { World } from '../test/support/world.ts';
import { startWithAndWithoutBoard } from './board-start.ts';
import { judge, LATENCY_MS, timed, withWorld } from './measure.ts';

const JOBS = 200;
const FIRST_SCREEN_MS = 1000;
const IDLE_MS = 20_000;
const START_RATIO = 1.05;

await withWorld({ config: { 'ci-grace': '0s' } }, async (world) => {
  // Every other one is ready, and the rest wait for their reviewer.
  for (const number of world.repo.seed({ pulls: JOBS }).pulls.filter((each) => each % 2 === 0)) {
    world.repo.comment(number, `[reviewer] LGTM — ${world.repo.pull(number).head.slice(0, 7)}, CI none.`);
    world.repo.addLabel(number, 'needs-operator');
  }
  const cold = await startBoard(world);
  await cold.call('/api/status');
  await cold.command.kill('SIGINT');

  world.standIn.setLatency(LATENCY_MS);
  const far = await firstScreen(world);
  await far.command.kill('SIGINT');
  world.standIn.setLatency(0);

  const { call, url, ms, requests } = await firstScreen(world);
  judge(
    `started on a warm cache, it has the first screen ${Math.round(ms)} ms after its address, from ${requests} requests`,
    ms < FIRST_SCREEN_MS,
  );
  console.log(`     the same with ${LATENCY_MS} ms a request: ${Math.round(far.ms)} ms`);
  const restMs = await timed(() => call('/api/status'));
  const { needsYou, inProgress } = (await call('/api/board')).repos[0].status;
  judge(
    `${Math.round(restMs)} ms later it has ${needsYou.length} ready jobs and ${inProgress.length} others`,
    needsYou.length === JOBS / 2 && inProgress.length === JOBS / 2,
  );
  await judgePage(url);

  const before = world.standIn.requests.length;
  await sleep(IDLE_MS);
  const idle = world.standIn.requests.slice(before);
  const counted = idle.filter(({ status }) => status !== 304).length;
  judge(
    `idle: ${(idle.length * 60_000) / IDLE_MS} requests a minute, ${counted} of them counted`,
    counted === 0,
  );
});

const { ratio, ms } = await startWithAndWithoutBoard();
judge(
  `\`status --help\` takes ${ratio.toFixed(3)}× the CPU time (${Math.round(ms)} ms) of a build without the board`,
  ratio < START_RATIO,
);

async function firstScreen(world: World) {
  const before = world.standIn.requests.length;
  const board = await startBoard(world);
  let seen = '';
  const ms = await timed(() =>
    until(async () => {
      const { version, repos } = await board.call(`/api/board${seen}`);
      seen = `?after=${version}`;
      return repos[0].status?.needsYou.length;
    }),
  );
  return { ...board, ms, requests: world.standIn.requests.length - before };
}

async function judgePage(url: URL): Promise<void> {
  const executablePath = spawnSync('command -v chromium', { shell: true, encoding: 'utf8' }).stdout.trim();
  if (executablePath === '') return console.log('     the page was not timed: there is no chromium on PATH');
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.addInitScript(`window.drawn = new Promise((resolve) => {
      const look = () => (document.querySelectorAll('article').length === ${JOBS / 2} && document.querySelector('.diff')
        ? resolve(performance.now()) : requestAnimationFrame(look));
      look();
    })`);
    const tools = await page.context().newCDPSession(page);
    await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
    await page.goto(url.href);
    const ms = Number(await page.evaluate('window.drawn'));
    const { metrics } = await tools.send('Performance.getMetrics');
    const cpuMs = (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN) * 1000;
    judge(
      `Chromium then draws every ready job and the first diff in ${Math.round(ms)} ms, with ${Math.round(cpuMs)} ms of CPU time`,
      ms < FIRST_SCREEN_MS,
    );
  } finally {
    await browser.close();
  }
}
