import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, PUSHED, read, timeoutMs, write } from './project.ts';

describe('a turn', () => {
  test.each([false, true])(
    'is pushed, and the checkout stays as it was (worktree inside it: %s)',
    async (isInside) => {
      const { root, sh, open, onOrigin } = createProject();
      write(root, { 'a.txt': 'the user is editing\n' });
      const state = () =>
        sh(
          root,
          'git --no-optional-locks status --porcelain; find .git -type f | sort | xargs cksum; cat a.txt',
        );
      const before = state();
      const { workspace, prepare, commit, push } = await open(
        isInside ? { worktreeRoot: join(root, 'trees') } : {},
      );

      const { workdir, start } = await prepare();
      expect(await commit(workdir)).toEqual({ kind: 'committed', head: start });
      sh(workdir, 'mv a.txt moved.txt; echo two > b.txt; echo "* -diff" > .gitattributes');
      const { head } = await commit(workdir);
      expect(await commit(workdir)).toEqual({ kind: 'committed', head });
      expect(await push(workdir, head)).toEqual(PUSHED);
      expect(await push(workdir, head)).toEqual(PUSHED);

      expect(onOrigin('log --format=%an:%ce:%s main..topic')).toBe('operator:operator@example.com:Work');
      expect(sh(workdir, 'git status --porcelain; git diff --name-only origin/main...HEAD')).toContain(
        'moved.txt',
      );
      const diff = await workspace.diff({ workdir, from: 'origin/main', to: head, sinceMergeBase: true });
      expect(diff).toMatch(/\+two\n.*rename to moved.txt/s);
      expect(await workspace.push({ workdir, commit: head, branch: 'main', timeoutMs })).toMatchObject({
        kind: 'refused',
      });
      expect(state()).toBe(before);
      expect(await workspace.remove({ name: 'issue-1', leftovers: 'keep' })).toBe('removed');
      expect(existsSync(workdir)).toBe(false);
    },
  );

  test.each([
    ['committed', 'git commit -qam mine --author="outsider <o@example.com>"'],
    ['switched branch', 'git checkout -qb main; git commit -qam mine'],
    [
      'left locks behind',
      'mkdir -p .git/refs/remotes/origin; touch .git/index.lock .git/HEAD.lock .git/refs/remotes/origin/main.lock',
    ],
    ['deleted the repository', 'rm -rf .git'],
    ['started the repository again', 'rm -rf .git; git init -q; git add -A; git commit -qm new'],
  ])('survives an agent that %s', async (_, line) => {
    const { sh, open, onOrigin } = createProject();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    sh(workdir, `echo two > a.txt; ${line}`);
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format=%an:%s --name-only main..topic')).toBe('operator:Work\n\na.txt');
  });

  test('commits only the paths that it is given', async () => {
    const { sh, open } = createProject();
    const { prepare, commit } = await open();
    const { workdir } = await prepare();
    sh(workdir, 'echo two > a.txt; echo two > b.txt; git add b.txt');
    await commit(workdir, { paths: ['a.txt'] });
    expect(sh(workdir, 'git show --format= --name-only; git status --porcelain')).toBe('a.txt\n M b.txt');
  });

  test('runs beside others, from two workspaces at once', async () => {
    const { open, onOrigin } = createProject();
    const both = [await open(), await open()];
    await Promise.all(
      [0, 1, 2, 3].map(async (n) => {
        const { workspace, prepare, commit } = both[n % 2];
        const { workdir } = await prepare({ name: `issue-${n}` });
        write(workdir, { 'a.txt': `${n}` });
        await workspace.push({
          workdir,
          commit: (await commit(workdir)).head,
          branch: `issue-${n}`,
          timeoutMs,
        });
      }),
    );
    expect([0, 1, 2, 3].map((n) => onOrigin(`show issue-${n}:a.txt`))).toEqual(['0', '1', '2', '3']);
  });
});

describe('discard', () => {
  test('checkout at A, pull request at B: gives a clean B, or says that the commit is gone', async () => {
    const { sh, open, operatorPushes, onOrigin } = createProject({ '.gitignore': 'out/\n' });
    const { prepare } = await open();
    const a = operatorPushes('topic', { 'a.txt': 'A' }, 'main');
    const { workdir } = await prepare({ leftovers: 'discard', commit: a });
    sh(
      workdir,
      'mkdir out; echo x > out/x; echo x > new; echo x > b.txt; git update-index --skip-worktree b.txt',
    );
    const b = operatorPushes('topic', { 'a.txt': 'B' }, 'main');

    expect(await prepare({ leftovers: 'discard', commit: a })).toEqual({ kind: 'missing' });
    expect(await prepare({ leftovers: 'discard', commit: b })).toMatchObject({ start: b });
    expect(sh(workdir, 'git rev-parse HEAD; ls; cat b.txt a.txt')).toBe(`${b}\na.txt\nb.txt\none\nB`);
    onOrigin('branch -D topic');
    expect(await prepare({ branches: ['topic'] })).toEqual({ kind: 'missing' });
  });
});

describe('keep', () => {
  test.each([
    ['dirty, zero commits ahead', 'echo x > new.txt'],
    ['with a commit of the agent', 'echo x > a.txt; git commit -qam mine'],
    ['with a stash', 'echo x > a.txt; git stash -q'],
  ])('cleanup keeps a worktree that is %s', async (_, line) => {
    const { sh, open } = createProject();
    const { workspace, prepare } = await open();
    const { workdir } = await prepare();
    sh(workdir, line);
    expect(await workspace.remove({ name: 'issue-1', leftovers: 'keep' })).toBe('kept');
    expect(existsSync(workdir)).toBe(true);
    expect(await workspace.remove({ name: 'issue-1', leftovers: 'discard' })).toBe('removed');
  });

  test("never forces, and then merges the operator's commits with ours", async () => {
    const { open, operatorPushes, onOrigin } = createProject();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'ours' });
    const theirs = operatorPushes('topic', { 'b.txt': 'theirs' }, 'main');
    expect(await ship(workdir)).toEqual({ kind: 'behind' });
    write(workdir, { 'c.txt': 'loose' });

    expect(await prepare()).toMatchObject({ start: theirs, conflicts: [] });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('show topic:a.txt topic:b.txt topic:c.txt')).toBe('ourstheirsloose');
    expect(onOrigin('log --format=%an topic')).not.toContain('agent-loop');
  });

  test('does not bring back commits that the operator took out by force', async () => {
    const { open, operatorPushes, onOrigin } = createProject();
    const { prepare, ship } = await open();
    operatorPushes('topic', { 'regret.txt': 'x' }, 'main');
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'ours' });
    const rewritten = operatorPushes('topic', { 'b.txt': 'theirs' }, 'main');
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log -1 --format=%P --name-only topic')).toBe(`${rewritten}\n\na.txt`);
  });

  test('sets a worktree aside when its record is lost', async () => {
    const { userHome, open, warnings } = createProject();
    const { prepare } = await open();
    write((await prepare()).workdir, { 'a.txt': 'ours' });
    rmSync(join(userHome, '.agent-loop/store'), { recursive: true });
    await prepare();
    expect(read(warnings[0].split('moved to ')[1], 'a.txt')).toBe('ours');
  });
});

describe('a conflict', () => {
  async function conflicted() {
    const project = createProject();
    const topic = project.operatorPushes('topic', { 'a.txt': 'topic\n' }, 'main');
    const main = project.operatorPushes('main', { 'a.txt': 'main\n', 'b.txt': 'main\n' });
    const turn = await project.open();
    const { workdir, conflicts } = await turn.prepare({ merge: 'main' });
    expect(conflicts).toEqual(['a.txt']);
    return { ...project, ...turn, workdir, topic, main };
  }

  test('is reported again after a restart, refused with markers, and pushed as a merge', async () => {
    const { sh, prepare, ship, onOrigin, workdir, topic, main } = await conflicted();
    expect(await prepare({ merge: 'main' })).toMatchObject({ conflicts: ['a.txt'] });
    sh(workdir, 'git commit -qam "with markers"');
    expect(await ship(workdir)).toEqual({ kind: 'refused', output: 'Conflict markers are left in: a.txt' });
    expect(await prepare({ merge: 'main' })).toMatchObject({ conflicts: ['a.txt'] });
    write(workdir, { 'a.txt': 'Heading\n=======\n' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log -1 --format=%P topic')).toBe(`${topic} ${main}`);
  });

  test('that the agent gave up is not recorded as merged', async () => {
    const { sh, ship, onOrigin, workdir, topic } = await conflicted();
    sh(workdir, 'git merge --abort; echo x > c.txt');
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log -1 --format=%P topic')).toBe(topic);
  });

  test('in a rebase that the agent left half done goes back to it', async () => {
    const { sh, ship, workdir } = await conflicted();
    sh(workdir, 'git merge --abort; git rebase origin/main || true');
    expect(await ship(workdir)).toMatchObject({ kind: 'refused', output: expect.stringContaining('rebase') });
  });
});
