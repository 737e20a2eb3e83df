import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { firstCommandOf } from '../support/skills.ts';
import { CLEAN, createBranch, found, ids, MESSAGE, OVERFLOW, SOURCE } from './branch.ts';

test('with no agent named, next and done take it to the cap, and on with a higher one', async () => {
  const branch = await createBranch([found(OVERFLOW), CLEAN]);
  async function next(...flags: string[]) {
    for (;;) {
      const result = await branch.cli(['next', '--wait', ...flags]);
      if (!/^WAIT|"status":"wait"/m.test(result.stdout)) return result;
    }
  }
  async function takeTurn(task: string, work: () => object) {
    const brief = JSON.parse((await next('--json')).stdout);
    expect([brief.task, brief.workdir, ids(brief.findings)]).toEqual([task, branch.dir, ['overflow']]);
    writeFileSync(brief.resultFile, JSON.stringify(work()));
    return branch.cli(['done', brief.resultFile]);
  }

  expect(await branch.cli(['greploop', '--max-reviews', '1'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^WAIT/),
  });
  await takeTurn('triage', () => ({ outcome: 'triaged', verdicts: [{ id: 'overflow', verdict: 'FIX' }] }));
  expect(await next()).toMatchObject({ exitCode: 10, stdout: expect.stringContaining('--max-reviews 2') });

  await branch.cli(['greploop', '--max-reviews', '2']);
  await takeTurn('fix', () => {
    branch.write({ 'a.js': `${SOURCE}mend();\n` });
    return { outcome: 'done', summary: 'Fixed.', files: ['a.js'] };
  });
  expect(await next()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Complete[\s\S]*extended from 1 to 2[\s\S]*confirmed gone/),
  });
  expect([branch.commits(), branch.greptile.runs.length, branch.git('status', '--porcelain')]).toEqual([
    [MESSAGE],
    2,
    '',
  ]);
});

test("the skill's command hands the turns to its own agent, although the block names one to launch", async () => {
  const branch = await createBranch([found(OVERFLOW)], { config: { agents: 'claude-code' } });
  const args = firstCommandOf('greploop');
  expect(await branch.cli(args)).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^WAIT/) });
  expect((await branch.cli(['next', '--wait'])).stdout).toContain('BRIEF triage review 1');
  expect(await branch.cli([...args, '--agent-command', 'true'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('cannot be used with'),
  });
});
