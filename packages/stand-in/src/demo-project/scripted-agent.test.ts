import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startStandIn } from '../server/start-stand-in.ts';
import { createDemoProject } from './project.ts';
import { playDemoTurn } from './scripted-agent.ts';

test('the first attempt passes its own tests, and the reviewer finds its bug by running it', async () => {
  const standIn = await startStandIn();
  onTestFinished(standIn.close);
  const { remote } = createDemoProject(standIn);
  const workdir = `${remote}-clone`;
  execFileSync('git', ['clone', '-q', remote, workdir]);
  const turn = (task, issue) => playDemoTurn({ task, issue, workdir });
  const testsPass = () =>
    spawnSync(process.execPath, ['test/split-bill.test.js'], { cwd: workdir }).status === 0;

  for (const issue of [1, 2]) {
    turn('implement', issue);
    expect(turn('review', issue)).toMatchObject({ outcome: 'approve' });
  }
  turn('implement', 3);
  const buggy = readFileSync(`${workdir}/src/split-bill.js`);
  expect(testsPass()).toBe(true);
  expect(turn('review', 3)).toMatchObject({
    findings: [
      { evidence: expect.stringContaining('[333,333,333]'), repro: { command: 'node test/repro-1.js' } },
    ],
  });

  turn('address', 3);
  expect(turn('review', 3)).toMatchObject({ outcome: 'approve' });

  writeFileSync(`${workdir}/src/split-bill.js`, buggy);
  expect(testsPass()).toBe(false);
  expect(turn('review', 3)).toMatchObject({ outcome: 'findings' });
  expect(turn('triage', 3)).toMatchObject({ outcome: 'blocked' });
});
