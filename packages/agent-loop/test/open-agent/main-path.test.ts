import { expect, test } from 'vitest';
import { APPROVED, createProject, findings, IMPLEMENTED, said } from '../run/project.ts';
import { agentsFile, until } from '../support/world.ts';
import { handIn, inClaudeCode, look, nextBrief } from './steps.ts';

test('two open agents take an issue to MERGE_READY, with a new process for every step', async () => {
  const config = { 'ci-grace': '0s', 'quality-gates': 'test -f README.md', models: 'executor=opus/high' };
  const world = await createProject({ config });
  const reviewer = world.machine({ clone: 'review' });
  await inClaudeCode(world, 'executor');

  const first = await nextBrief(
    world,
    '--start',
    '--skip',
    '7',
    '--model',
    'claude-sonnet-4-5',
    '--effort',
    'high',
  );
  expect(first.output).toMatch(/^Executor · claude-sonnet-4-5 · high\nTrack: all milestones\n⚠ .*opus/);
  expect([first.task, first.workdir]).toEqual([
    'implement',
    expect.stringContaining(`${world.dir}/.agent-loop/`),
  ]);
  const call = { cwd: first.workdir, tool_input: { command: 'gh pr merge 2' } };
  expect((await world.cli(['guard'], { input: JSON.stringify(call) })).exitCode).toBe(2);
  expect(await handIn(world, first, IMPLEMENTED, { 'greet.txt': 'Helo\n' })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Accepted[\s\S]*^Next: agent-loop next --wait$/m),
  });

  const review = await nextBrief(reviewer, '--role', 'reviewer');
  expect(review.output).toContain('⚠ this clone has no role, so the guard is off');
  await handIn(reviewer, review, findings('A letter is missing'));

  const notes = `${agentsFile({ repo: 'operator/widgets', ...config })}\n## Style\n\nSpell it out.\n`;
  await until(() => said(world, 2).join().includes('A letter is missing'));
  world.repo.push('main', { 'AGENTS.md': notes });
  const address = await nextBrief(world);
  expect(address.output).toMatch(
    /^RULES_CHANGED: AGENTS.md\n[\s\S]*^ {2}\+Spell it out\.$[\s\S]*^BRIEF address/m,
  );
  const fixed = await handIn(
    world,
    address,
    { outcome: 'done', summary: 'Spelt.' },
    { 'greet.txt': 'Hello\n' },
  );
  expect(fixed.stdout).not.toContain('RULES_CHANGED');

  await handIn(reviewer, await nextBrief(reviewer), APPROVED);
  // The user must hear of it, so it ends the wait.
  expect((await world.cli(['next', '--wait', '--interval', '0.1'])).stdout).toMatch(
    /^MERGE_READY #2 [\s\S]*^WAIT /m,
  );
  expect((await look(world)).stdout).not.toContain('MERGE_READY');
  expect(world.repo.file('greet.txt', 2)).toBe('Hello\n');
  expect([world.git('status', '--porcelain'), reviewer.git('status', '--porcelain')]).toEqual(['', '']);

  world.repo.merge(2);
  expect((await look(world)).stdout).toMatch(/^RESTART: .* \/agent-loop:start-executor --skip 7$/m);
});
