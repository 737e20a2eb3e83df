import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nextBrief } from '../open-agent/steps.ts';
import { APPROVED } from '../run/project.ts';
import type { Turn } from '../support/world.ts';
import { createBranch, edited, fixAll, fixing, SOURCE } from './branch.ts';

const CHECK = 'grep -q guard a.js || { echo "no guard"; exit 1; }\n';

function finding({ write }: Turn, script = CHECK) {
  write({ 'test/guard.sh': script, 'a.js': 'ruined\n' });
  const repro = { command: 'sh test/guard.sh', files: ['test/guard.sh'] };
  const findings = [{ title: 'The counter overflows', evidence: 'I ran it.', path: 'a.js', line: 5, repro }];
  return { outcome: 'findings', findings };
}

const guarding = fixing((turn) => edited(turn, { 'a.js': `${SOURCE}guard();\n` }));

/** A branch whose reviewer plays these, one for each turn. */
async function reviewedBy(plays: ((turn: Turn) => unknown)[], options = {}) {
  const branch = await createBranch([], options);
  return { branch, flags: ['--reviewer-command', branch.agent((turn) => plays.shift()(turn))] };
}

test('an agent reviews an unpushed branch in its own worktree, and code runs its repro before and after the fix', async () => {
  let change = '';
  function looking(turn: Turn) {
    change = branch.git('-C', turn.workdir, 'diff', '--name-only', 'origin/base...HEAD');
    return finding(turn, 'true\n');
  }
  const { branch, flags } = await reviewedBy([looking, finding, () => APPROVED]);
  branch.git('remote', 'remove', 'origin');
  const { report, exitCode, stderr } = await branch.greploop(guarding, ...flags);

  expect(exitCode, stderr).toBe(0);
  expect(branch.tasks()).toEqual(['review', 'review', 'triage', 'fix', 'review']);
  expect(change.trim()).toBe('a.js\nb.js');
  const [first, again, triage, fix, last] = branch.turns;
  expect(again.prompt).toContain('its repro passes');
  expect(triage.prompt).toContain('$ sh test/guard.sh\nno guard');
  expect(fix.prompt).toContain(CHECK);
  expect(last.prompt).toMatch(/The counter overflows \(fixed in \w{7}\).*its repro passes/s);
  expect(stderr).toContain('review 1 of 3: 1 finding, 1 reproduced');
  expect(report).toMatchObject({
    outcome: 'complete',
    reviews: 2,
    fixed: [{ path: 'a.js', startLine: 5, status: 'confirmed' }],
    uncommitted: [],
  });
  expect(branch.git('log', '-1', '--format=%s')).toBe('address review feedback');
  expect([existsSync(first.workdir), existsSync(join(fix.workdir, 'test/guard.sh'))]).toEqual([false, false]);
});

test('a finding whose repro still fails remains, though the reviewer approves', async () => {
  const { branch, flags } = await reviewedBy([finding, () => APPROVED]);
  const { report, exitCode } = await branch.greploop(fixing(fixAll), ...flags);
  expect(exitCode).toBe(10);
  expect(report).toMatchObject({ stops: [{ code: 'no-progress' }], remaining: [{ path: 'a.js', seen: 2 }] });
});

test("a blocked reviewer is no pass, is asked again by the next command, and spends the run's budget", async () => {
  const vague = { outcome: 'findings', findings: [{ title: 'It is slow', evidence: 'I timed it.' }] };
  const plays = [() => ({ outcome: 'blocked', reason: 'no database' }), () => vague];
  const { branch, flags } = await reviewedBy(plays, { config: { 'issue-budget': '2 turns' } });
  const first = await branch.greploop(guarding, ...flags);
  expect([first.exitCode, first.report.stops]).toEqual([
    10,
    [{ code: 'blocked', message: 'the reviewer is blocked: no database' }],
  ]);
  const { report } = await branch.greploop(guarding, ...flags);
  expect(report).toMatchObject({
    reviews: 1,
    stops: [{ code: 'budget' }],
    remaining: [{ path: '(the change)' }],
  });
  expect(branch.tasks()).toEqual(['review', 'review']);
});

test('an unknown reviewer or base is refused before any turn', async () => {
  const { branch, flags } = await reviewedBy([]);
  const unknown = await branch.greploop(guarding, '--reviewer', 'clod');
  expect([unknown.exitCode, unknown.stderr]).toEqual([1, expect.stringContaining('clod')]);
  const baseless = await branch.greploop(guarding, ...flags, '-b', 'trunk');
  expect([baseless.exitCode, baseless.stderr]).toEqual([1, expect.stringContaining('git knows no trunk')]);
  expect(branch.turns).toEqual([]);
});

test('with --open the reviewer is launched, and the open agent triages what it found', async () => {
  const { branch, flags } = await reviewedBy([finding]);
  expect(await branch.cli(['greploop', '--open', ...flags])).toMatchObject({ exitCode: 0 });
  const brief = await nextBrief(branch);
  expect([brief.task, branch.tasks()]).toEqual(['triage', ['review']]);
  expect(brief.output).toContain('no guard');
  await branch.cli(['stop']);
});
