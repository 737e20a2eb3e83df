// Our own time for prepare, commit and push, beside the plain git commands that do the same without any check.
import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorkspace, findCheckout } from '@agent-loop/runtime';

const TURNS = 9;
const TARGET_RATIO = 4;
const timeoutMs = 60_000;

const top = mkdtempSync(join(tmpdir(), 'agent-loop-bench-'));
const env = { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
const sh = (line: string): unknown => execSync(`set -e; ${line}`, { cwd: top, env, stdio: 'pipe' });
sh(`git config --global user.name operator; git config --global user.email operator@example.com
    git init --bare -b main origin.git; git init -b main app; cd app; git remote add origin ../origin.git
    for n in $(seq 100); do seq $n > $n.txt; done; git add -A; git commit -m Start; git push origin main`);
const checkout = await findCheckout(join(top, 'app'), env);
if (!checkout) throw new Error('the project was not made');
const reporter = { report: console.log };
const workspace = createWorkspace({
  checkout,
  home: join(top, 'home'),
  env,
  defaultBranch: 'main',
  reporter,
});

async function ours(name: string): Promise<void> {
  const tree = await workspace.prepare({ name, branches: [name, 'main'], leftovers: 'keep', copyFiles: [] });
  if (tree.kind !== 'ready') throw new Error('no worktree');
  const { workdir } = tree;
  writeFileSync(join(workdir, '1.txt'), name);
  const made = await workspace.commit({ workdir, message: 'Work', timeoutMs });
  if (made.kind !== 'committed') throw new Error(made.output);
  const sent = await workspace.push({ workdir, commit: made.head, branch: name, timeoutMs });
  if (sent.kind !== 'pushed') throw new Error(sent.kind);
}

function plain(name: string): void {
  sh(`cd app; git fetch origin; git worktree add --detach ../${name} origin/main; cd ../${name}
      echo ${name} > 1.txt; git add -A; git commit -m Work; git push origin HEAD:refs/heads/${name}`);
}

const times = { ours: [] as number[], plain: [] as number[] };
for (let turn = 0; turn < TURNS; turn++) {
  const start = performance.now();
  await ours(`ours-${turn}`);
  const middle = performance.now();
  plain(`plain-${turn}`);
  times.ours.push(middle - start);
  times.plain.push(performance.now() - middle);
}
rmSync(top, { recursive: true, force: true });

const median = (all: number[]): number => Math.round(all.toSorted((a, b) => a - b)[TURNS >> 1] ?? Number.NaN);
const [oursMs, plainMs] = [median(times.ours), median(times.plain)];
console.log(`prepare, commit and push of a new worktree with 100 files, median of ${TURNS}`);
console.log(
  `ours ${oursMs} ms, plain git ${plainMs} ms: ${(oursMs / plainMs).toFixed(1)} times; target ${TARGET_RATIO}`,
);
if (!(oursMs <= TARGET_RATIO * plainMs)) process.exitCode = 1;
