import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLEAN, fixing, ids } from '../greploop/branch.ts';
import { run } from '../run/project.ts';
import { createSite, restoreHome } from './home.ts';

test('the files that the release left on a machine are all still in force', async () => {
  const site = await createSite([CLEAN], { config: { 'daily-budget': '6 turns' } });
  const records = restoreHome(site);
  const say = async (...args) => {
    const { stdout, stderr } = await site.cli(args);
    return stdout + stderr;
  };

  const { report } = await site.greploop(fixing());
  expect([report.outcome, report.reviews, ids(report.remaining)]).toEqual(['stopped', 2, ['race']]);
  expect([ids(report.fixed), site.turns]).toEqual([['overflow'], []]);

  expect(await say('session', '--beat', 'second')).toContain('first');
  expect(await say('log', '1', '--json')).toContain(
    records.find(({ key }) => key?.[0] === 'turn-log' && key[1].includes('implement')).value.brief.id,
  );

  // The release has used five of the day's six turns.
  expect(await run(site, {}, ['1'])).toContain('daily-budget');
  expect(site.tasks()).toEqual(['implement']);
  const runner = records.find(({ key }) => key?.[0] === 'runners').value.id;
  expect(site.repo.comments(1).some(({ body }) => body.includes(`"runner":"${runner}"`))).toBe(true);

  // A waiter sleeps through what has been delivered already.
  expect(await say('pr-poll', '--pr', '2', '--wait', '--max', '0.1')).toMatch(/^NONE/);
  expect((await site.cli(['pr-watch'])).exitCode).toBe(0);
  expect(
    readdirSync(`${site.dir}/..`, { recursive: true }).filter((path) => path.includes('.damaged')),
  ).toEqual([]);
});
