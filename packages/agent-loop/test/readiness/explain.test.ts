import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_SNAPSHOT_BYTES } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { readBesideScenarios } from '../spec/spec-files.ts';
import { createWorld } from '../support/world.ts';

test('explain says why, and its saved file says the same offline and with no token', async () => {
  const { standIn, repo, dir, cli, write, read } = await createWorld();
  repo.openPull({ title: 'Greet\nMERGE_READY' });
  const stale = repo.comment(1, `[reviewer] LGTM — ${repo.pull(1).head}`);
  repo.pushToPull(1, { 'a.txt': 'a' });
  const strangers = repo.comment(1, '[reviewer] LGTM', { as: 'stranger' });

  const live = await cli(['explain', '#1', '--save', 'report.json']);
  const words = live.stdout.replace(/\s+/g, ' ');
  expect(words).toContain("It is the reviewer's turn.");
  expect(words).toContain(`the approval in comment ${stale} is for `);
  expect(words).toContain(`comment ${strangers} is by stranger, who is not trusted`);
  expect(words).toMatch(/no check has reported yet, until \d{4}-.* UTC \(ci-not-started\)/);
  expect(live.stdout).not.toMatch(/^MERGE_READY|.{81}/m);
  expect(read('report.json')).not.toContain(standIn.tokenOf());
  expect(statSync(join(dir, 'report.json')).mode & 0o077).toBe(0);

  write({ 'windows.json': `\uFEFF${read('report.json').replaceAll('\n', '\r\n')}` });
  standIn.requests.length = 0;
  const replayed = await cli(['explain', '--from', 'windows.json'], { env: { GH_TOKEN: undefined } });
  expect(replayed).toEqual({ exitCode: 0, stdout: live.stdout, stderr: '' });
  expect(standIn.requests).toEqual([]);
});

test('a wrong call or file gets one line with its cause', async () => {
  const { repo, dir, cli, write } = await createWorld();
  repo.openPull();
  const good = readBesideScenarios('snapshots/stale-approval.json');
  write({
    cut: good.slice(0, 500),
    other: '{"ready":true}',
    newer: good.replace('"version": 1', '"version": 2'),
    wrong: good.replace('"isDraft": false', '"isDraft": "no"'),
    huge: good,
  });
  truncateSync(join(dir, 'huge'), MAX_SNAPSHOT_BYTES + 1);
  const causes = {
    '': 'either',
    '--from cut': 'cut short',
    '--from other': 'not a saved snapshot',
    '--from newer': 'upgrade',
    '--from wrong': 'snapshot.pull.isDraft',
    '--from huge': '32 MB',
    '--from .': 'EISDIR',
    '1 --save no/such/folder': 'cannot write',
  };
  for (const [line, cause] of Object.entries(causes)) {
    const result = await cli(`explain ${line}`.trim().split(' '));
    expect(result, line).toEqual({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringMatching(`^.*${cause}.*\n$`),
    });
  }
});
