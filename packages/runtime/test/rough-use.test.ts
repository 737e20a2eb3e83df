import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCheckout } from '../src/git/checkout.ts';
import { findDamage } from '../src/workspace/health.ts';
import { createProject, PUSHED, read, refusal, timeoutMs, write } from './project.ts';

describe('what a person removed from history', () => {
  test('never returns when the branch is wound back during a turn', async () => {
    const { open, operatorPushes, onOrigin } = createProject();
    operatorPushes('topic', { 'b.txt': 'kept' }, 'main');
    operatorPushes('topic', { 'regret.txt': 'x' });
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'ours' });
    onOrigin('update-ref refs/heads/topic topic~');
    expect(await ship(workdir)).toEqual({ kind: 'behind' });
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format= --name-only main..topic')).toBe('a.txt\nb.txt');
  });

  test('never returns after the work has merged it', async () => {
    const { open, operatorPushes, onOrigin } = createProject();
    operatorPushes('topic', { 'b.txt': 'kept' }, 'main');
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'ours' });
    operatorPushes('topic', { 'regret.txt': 'x' });
    await prepare();
    onOrigin('update-ref refs/heads/topic topic~');
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format= --name-only main..topic')).toBe('a.txt\nb.txt');
  });

  test('never returns on a new branch, when it was taken off the default one', async () => {
    const { open, operatorPushes, onOrigin } = createProject();
    operatorPushes('main', { 'regret.txt': 'x' });
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'ours' });
    onOrigin('update-ref refs/heads/main main~');
    expect(await ship(workdir)).toEqual({ kind: 'behind' });
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format= --name-only main..topic')).toBe('a.txt');
  });
});

test('a default branch that is renamed is followed, and is never pushed to', async () => {
  const { sh, open, operatorPushes, onOrigin } = createProject();
  const { workspace, prepare, commit, push } = await open();
  await prepare({ name: 'earlier' });
  onOrigin('branch -m main trunk');
  const tip = operatorPushes('trunk', { 'b.txt': 'two' });
  const { workdir, start } = await prepare();
  expect([start, sh(workdir, 'git rev-parse origin/trunk')]).toEqual([tip, tip]);
  write(workdir, { 'a.txt': 'ours' });
  const { head } = await commit(workdir);
  expect(await workspace.diff({ workdir, from: 'origin/main', to: head })).toContain('+ours');
  expect(await workspace.push({ workdir, commit: head, branch: 'trunk', timeoutMs })).toEqual(
    refusal('never'),
  );
  expect(await push(workdir, head)).toEqual(PUSHED);
});

test.each([
  ['without a commit', ''],
  ['with a commit', 'git add -A; git commit -qm lib'],
  [
    'which it has committed as a link',
    'git add -A; git commit -qm lib; cd ..; git add lib; git commit -qm link',
  ],
])('an agent that ran git init in a folder, %s, is told, and no bare link is pushed', async (_, line) => {
  const { sh, open, onOrigin } = createProject();
  const { workspace, prepare, ship } = await open();
  const { workdir } = await prepare();
  sh(workdir, `mkdir lib; cd lib; git init -q; echo only > copy.js; ${line}`);
  expect(await ship(workdir)).toEqual(refusal('A git repository of its own is in: lib'));
  expect(await workspace.remove({ name: 'issue-1', leftovers: 'keep' })).toBe('kept');
  sh(workdir, 'rm -rf lib/.git');
  expect(await ship(workdir)).toEqual(PUSHED);
  expect(onOrigin('show topic:lib/copy.js')).toBe('only');
});

describe('a file past the limit', () => {
  test('is refused by name before git reads it, and the rest of the work is kept', async () => {
    const { sh, open, onOrigin } = createProject();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    sh(workdir, 'echo two > a.txt; dd if=/dev/null of=debug.log bs=1048576 seek=140');
    expect(await ship(workdir)).toEqual(refusal('debug.log (140 MB). The limit is 50 MB a file'));
    await prepare();
    expect(sh(workdir, 'git count-objects')).toMatch(/^0 objects/);
    sh(workdir, 'rm debug.log; for n in 1 2 3; do dd if=/dev/null of=$n.bin bs=1048576 seek=40; done');
    expect(await ship(workdir)).toEqual(refusal('limit of 100 MB a commit: 1.bin (40 MB)'));
    sh(workdir, 'rm *.bin');
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('a.txt');
  });

  test('is refused when the agent has committed it', async () => {
    const { sh, open } = createProject();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    sh(workdir, 'dd if=/dev/null of=model.bin bs=1048576 seek=51; git add -A; git commit -qm big');
    expect(await ship(workdir)).toEqual(refusal('model.bin (51 MB)'));
  });
});

test('a conflict in a binary file that the agent leaves alone is refused', async () => {
  const { sh, open, operatorPushes, onOrigin } = createProject({ 'logo.png': '\0base' });
  operatorPushes('topic', { 'logo.png': '\0topic', 'a.txt': 'topic\n' }, 'main');
  operatorPushes('main', { 'logo.png': '\0main', 'a.txt': 'main\n' });
  const { prepare, ship } = await open();
  const { workdir, conflicts } = await prepare({ merge: 'main' });
  expect(conflicts).toEqual(['a.txt', 'logo.png']);
  write(workdir, { 'a.txt': 'both\n' });
  expect(await ship(workdir)).toEqual(refusal('cannot mark are left in: logo.png.'));
  expect(await ship(workdir)).toEqual(refusal('logo.png'));
  sh(workdir, 'git show :2:logo.png > logo.png');
  expect(await ship(workdir)).toEqual(PUSHED);
  expect(onOrigin('show topic:logo.png')).toBe('\0topic');
});

describe('what was deleted or damaged', () => {
  async function working() {
    const project = createProject({ 'c.txt': 'one\n' });
    const turn = await project.open();
    write(project.root, { '.env': 'local' });
    const { workdir } = await turn.prepare({ copyFiles: ['.env'] });
    const { env, userHome, root } = project;
    const home = join(userHome, '.agent-loop');
    const damage = async () =>
      findDamage({ checkout: await findCheckout(root, env), home, env, reporter: { report() {} } });
    return { ...project, ...turn, workdir, damage, mirror: join(workdir, '../../mirror.git') };
  }
  const CUT_SHORT =
    'find objects -type f ! -path "*/info/*" | while read f; do chmod u+w $f; head -c 20 $f > cut; mv cut $f; done';

  test('a worktree deleted during a turn is rebuilt with its commits, and the agent is told', async () => {
    const { workspace, prepare, commit, ship, workdir, onOrigin, damage } = await working();
    await workspace.install({ workdir, command: 'touch installed', timeoutMs });
    write(workdir, { 'a.txt': 'committed' });
    await commit(workdir);
    expect(await damage()).toEqual([]);
    rmSync(workdir, { recursive: true });
    expect(await damage()).toEqual([`the worktree ${workdir} was deleted`]);

    expect(await ship(workdir)).toEqual(refusal('was deleted during the turn'));
    expect(['a.txt', '.env', 'installed'].map((name) => read(workdir, name))).toEqual([
      'committed',
      'local',
      '',
    ]);
    rmSync(workdir, { recursive: true });
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('a.txt');
  });

  test('a worktree that was emptied does not become a commit that deletes the project', async () => {
    const { ship, workdir, onOrigin } = await working();
    rmSync(workdir, { recursive: true });
    write(workdir, { 'late.txt': 'written afterwards' });
    expect(await ship(workdir)).toEqual(refusal('was deleted during the turn'));
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('late.txt');
  });

  test.each([
    ['cut short', CUT_SHORT],
    ['deleted', 'rm -rf objects/??'],
  ])(
    "a mirror whose objects are %s is rebuilt, the agent's work is kept, and doctor sees it",
    async (_, line) => {
      const { sh, commit, ship, workdir, mirror, onOrigin, damage } = await working();
      write(workdir, { 'a.txt': 'committed' });
      await commit(workdir);
      write(workdir, { 'b.txt': 'loose' });
      sh(mirror, line);
      expect(await damage()).toEqual([`the mirror ${mirror} is damaged`]);
      expect(await ship(workdir)).toEqual(PUSHED);
      expect(onOrigin('show topic:a.txt topic:b.txt')).toBe('committedloose');
      expect(await damage()).toEqual([]);
    },
  );

  test('a commit that went with the mirror is made again, and a new worktree can be had', async () => {
    const { sh, prepare, commit, push, ship, workdir, mirror, onOrigin } = await working();
    write(workdir, { 'a.txt': 'committed' });
    const { head } = await commit(workdir);
    sh(mirror, CUT_SHORT);
    expect(read((await prepare({ name: 'issue-2' })).workdir, 'a.txt')).toBe('one\n');
    expect(await push(workdir, head)).toEqual({ kind: 'behind' });
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('show topic:a.txt')).toBe('committed');
  });

  test("a worktree's garbled index is rebuilt around the files", async () => {
    const { ship, workdir, onOrigin } = await working();
    write(workdir, { 'a.txt': 'two', '.git/index': 'garbled' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('a.txt');
  });

  test('with clones/ deleted, a restart gets a fresh worktree', async () => {
    const { userHome, open, workdir } = await working();
    const clones = join(userHome, '.agent-loop/clones');
    rmSync(clones, { recursive: true });
    expect(await (await open()).commit(workdir)).toEqual(refusal('was deleted'));
    rmSync(clones, { recursive: true });
    const { prepare, ship } = await open();
    await prepare();
    expect(existsSync(join(workdir, 'a.txt'))).toBe(true);
    write(workdir, { 'a.txt': 'two' });
    expect(await ship(workdir)).toEqual(PUSHED);
  });
});
