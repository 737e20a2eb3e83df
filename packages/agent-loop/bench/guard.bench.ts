// What the guard adds to a shell command, as a ratio to starting Node at all.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGET = 1.4;
const ROUNDS = 80;
const bin = fileURLToPath(new URL('../bin/agent-loop.cjs', import.meta.url));
const clone = mkdtempSync(join(tmpdir(), 'agent-loop-bench-'));
// Nothing else is inherited: NODE_EXTRA_CA_CERTS, for one, slows every start and flatters the ratio.
const env = { PATH: process.env.PATH, HOME: clone };

const cases = [
  { command: 'git status', status: 0, hasTarget: true },
  { command: 'cd src && npm test 2>&1 | tail -20; echo "done at $(date)"', status: 0, hasTarget: true },
  { command: 'bash -c "gh -R o/r pr merge 1"', status: 2, hasTarget: true },
  { command: 'git push origin HEAD:main', status: 2, hasTarget: true },
  // Only git can say where its configuration sends this one, so the guard starts it once.
  { command: 'git push -u origin HEAD', status: 0, hasTarget: false },
];

function timed(args: string[], input: string, expected: number): number {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, { cwd: clone, env, input });
  if (status !== expected) throw new Error(`expected exit ${expected}, got ${status} for ${input}`);
  return performance.now() - start;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

execFileSync('git', ['init', '--quiet', '--initial-branch=topic'], { cwd: clone, env });
mkdirSync(join(clone, '.agent-loop'));
writeFileSync(join(clone, '.agent-loop/role'), 'executor\n');
writeFileSync(join(clone, '.agent-loop/session'), '{"owner":{"id":"one"},"superseded":[]}');

for (const { command, status, hasTarget } of cases) {
  const input = JSON.stringify({ cwd: clone, session_id: 'one', tool_name: 'Bash', tool_input: { command } });
  // Each pair runs back to back, so that a busy machine slows both alike.
  const pairs = Array.from({ length: ROUNDS }, () => ({
    bare: timed(['-e', '0'], '', 0),
    guard: timed([bin, 'guard'], input, status),
  }));
  const ratio = median(pairs.map(({ bare, guard }) => guard / bare));
  const milliseconds = median(pairs.map(({ guard }) => guard)).toFixed(0);
  const target = hasTarget ? `target ${TARGET}` : 'no target';
  console.log(`${ratio.toFixed(2)}× node -e 0 (${milliseconds} ms, ${target})  ${command}`);
  if (hasTarget && ratio > TARGET) process.exitCode = 1;
}
rmSync(clone, { recursive: true });
