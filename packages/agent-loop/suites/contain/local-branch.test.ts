import { expect, test } from 'vitest';
import { createBranch, edited, fixing, SOURCE } from '../../test/greploop/branch.ts';
import { APPROVED } from '../../test/run/project.ts';
import { agentsFile } from '../../test/support/world.ts';
import { addBubblewrap, hostOf } from './bubblewrap.ts';

test("greploop's own reviewer reads the change with git, and its repro runs, in the sandbox", async () => {
  const branch = await createBranch([]);
  addBubblewrap(branch);
  const repro = { command: 'sh test/guard.sh', files: ['test/guard.sh'] };
  const changes: string[] = [];
  const reviewer = branch.agent(({ read, write }) => {
    changes.push(read('change.txt'));
    if (changes.length > 1) return APPROVED;
    write({ 'test/guard.sh': 'grep -q guard a.js\n' });
    return {
      outcome: 'findings',
      findings: [{ title: 'No guard', evidence: 'I ran it.', path: 'a.js', line: 5, repro }],
    };
  });
  branch.write({ 'AGENTS.md': agentsFile({ contain: 'on', 'contain-hosts': hostOf(reviewer) }) });
  branch.git('commit', '--quiet', '--all', '--message', 'Contain');
  const { report, stderr } = await branch.greploop(
    fixing((turn) => edited(turn, { 'a.js': `${SOURCE}guard();\n` })),
    ...['--reviewer-command', `git diff --name-only origin/base...HEAD > change.txt 2>&1; ${reviewer}`],
  );
  expect(changes[0], stderr).toBe('AGENTS.md\na.js\nb.js\n');
  expect(stderr).toContain('1 finding, 1 reproduced');
  expect(report).toMatchObject({ outcome: 'complete', fixed: [{ status: 'confirmed' }] });
});

test('prove with no number works in the sandbox', async () => {
  const branch = await createBranch([], { files: { 'gate.sh': 'git log -1\n' } });
  addBubblewrap(branch);
  branch.write({ 'AGENTS.md': agentsFile({ contain: 'on', 'proof-budget': '0s' }) });
  branch.git('commit', '--quiet', '--all', '--message', 'Contain');
  branch.git('branch', 'start');
  branch.write({ 'greet.sh': 'echo hello\n' });
  branch.git('add', '.');
  branch.git('commit', '--quiet', '--message', 'Greet');
  const { stdout, stderr } = await branch.cli(['prove', '-b', 'start', '--keeps', 'sh gate.sh']);
  expect(stdout, stderr).toContain('1 kept');
});
