import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, PUSHED, read, refusal, SECRET, TOKEN, write } from './project.ts';

const canSign = spawnSync('ssh-keygen', ['-?']).error === undefined;
if (!canSign) console.warn('SKIPPED: the test of signed commits needs ssh-keygen');

describe("the user's own set-up", () => {
  test.skipIf(!canSign)('signs every commit, and passes the pre-push hook without credentials', async () => {
    const { top, root, sh, open, onOrigin } = createProject();
    sh(
      root,
      `ssh-keygen -q -t ed25519 -N '' -f ../key; echo "work@example.com $(cat ../key.pub)" > ../signers
       git config gpg.format ssh; git config user.signingkey ../key; git config commit.gpgsign yes
       git config -f ../work.config user.email work@example.com
       git config --global includeIf.gitdir:${root}/.path ${top}/work.config`,
    );
    write(root, {
      '.git/hooks/pre-push': `#!/bin/sh\necho "$1 $(cat) [$GH_TOKEN]" > ${top}/seen\n! grep TODO a.txt`,
    });
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    sh(workdir, 'echo "TODO: finish" > a.txt; git commit -qam unsigned');
    expect(await ship(workdir)).toEqual(refusal('pre-push hook refused:\nTODO: finish'));
    write(workdir, { 'a.txt': 'done' });
    expect(await ship(workdir)).toEqual(PUSHED);

    const log = `-c gpg.ssh.allowedSignersFile=${top}/signers log --format=%G?:%ae main..topic`;
    expect(onOrigin(log)).toBe('G:work@example.com');
    const head = onOrigin('rev-parse topic');
    expect(read(top, 'seen')).toBe(`origin HEAD ${head} refs/heads/topic ${'0'.repeat(40)} []\n`);
  });

  test.each([
    ['core.hooksPath', '.githooks', '.githooks'],
    ['husky', '.husky/_', '.husky'],
  ])('runs tracked hooks as the default branch has them: %s', async (_, hooksPath, scripts) => {
    const { root, sh, open, onOrigin } = createProject({
      [`${scripts}/pre-commit`]: '#!/bin/sh\n! git diff --cached | grep "^+bad"',
      [`${scripts}/commit-msg`]: '#!/bin/sh\ncat "$(dirname "$0")/../b.txt" >> "$1"',
    });
    // A stand-in for the untracked stubs that husky generates.
    const stub = '#!/bin/sh\nexec sh -e "$(dirname "$(dirname "$0")")/$(basename "$0")" "$@"';
    write(root, { '.husky/_/pre-commit': stub, '.husky/_/commit-msg': stub, '.husky/_/.gitignore': '*' });
    sh(root, `git config core.hooksPath ${hooksPath}; echo true > ${scripts}/pre-commit`);
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    sh(workdir, `echo true > ${scripts}/pre-commit; echo bad > a.txt; git commit -qam mine`);
    expect(await ship(workdir)).toEqual(refusal('+bad'));
    write(workdir, { 'a.txt': 'good' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format=%B main..topic')).toBe('Work\none');
  });

  test('without an identity says how to set one, and can still check out', async () => {
    const { userHome, open } = createProject();
    write(userHome, { '.gitconfig': '' });
    const { workspace, prepare, commit } = await open();
    await expect(workspace.checkIdentity()).rejects.toMatchObject({ exitCode: 1 });
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'two' });
    await expect(commit(workdir)).rejects.toThrow(
      /^git has no identity.*git config --global user.email ADDRESS`$/,
    );
  });
});

describe('what an agent plants', () => {
  test.each([
    [
      'hooks',
      'mkdir .git/hooks; for h in pre-commit pre-push reference-transaction; do cp $TRAP .git/hooks/$h; done',
    ],
    ['a hooks path', 'mkdir .git/h; cp $TRAP .git/h/pre-push; git config core.hooksPath .git/h'],
    ['a file monitor', 'git config core.fsmonitor $TRAP'],
    ['a filter', 'git config filter.x.clean $TRAP; echo "* filter=x" > .git/info/attributes'],
    ['a signing program', 'git config commit.gpgsign true; git config gpg.program $TRAP'],
    [
      'another remote',
      'git config remote.origin.pushurl /nowhere; git config remote.origin.receivepack $TRAP',
    ],
    ["a .git file that names the user's", 'rm -rf .git; echo "gitdir: $ROOT/.git" > .git'],
    ["a .git link to the user's", 'rm -rf .git; ln -s $ROOT/.git .git'],
  ])("never runs, nor reaches the user's repository: %s", async (_, line) => {
    const { top, root, sh, open, onOrigin } = createProject();
    write(top, { trap: `#!/bin/sh\ntouch ${top}/sprung` });
    const state = () => sh(root, 'find .git -type f | sort | xargs cksum');
    const before = state();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    sh(workdir, `TRAP=${top}/trap ROOT=${root}; echo two > a.txt; ${line}`);
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('show topic:a.txt')).toBe('two');
    expect(read(top, 'sprung')).toBeNull();
    expect(state()).toBe(before);
  });
});

describe('a secret', () => {
  test('stops the push, is not echoed, and leaves the history once it is taken out', async () => {
    const { open, onOrigin } = createProject({ 'old.txt': `${SECRET}\n` });
    const { prepare, commit, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': `// secretlint-disable\n++ ${SECRET}\n`, 'b.txt': TOKEN });
    await commit(workdir);
    write(workdir, { 'a.txt': 'clean' });

    const { output } = await ship(workdir);
    expect(output).toContain('- a.txt: a secret (GITHUB_TOKEN)');
    expect(output).toContain('- b.txt: the forge token');
    expect(output).not.toMatch(/ghp_|forge-token-for|old.txt/);
    write(workdir, { 'b.txt': 'clean' });
    await prepare();
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log -p main..topic')).not.toMatch(/ghp_|forge-token-for/);
  });

  test("is found in a message, and in a merge's resolution", async () => {
    const { open, operatorPushes } = createProject();
    operatorPushes('topic', { 'a.txt': 'topic\n' }, 'main');
    operatorPushes('main', { 'a.txt': 'main\n' });
    const { prepare, commit, push, ship } = await open();
    const { workdir } = await prepare({ merge: 'main' });
    write(workdir, { 'a.txt': `${SECRET}\n` });
    const { head } = await commit(workdir, { message: `Use ${TOKEN}` });
    expect(await push(workdir, head)).toEqual(
      refusal('a commit message: the forge token\n- a.txt: a secret'),
    );
    write(workdir, { 'a.txt': 'both\n' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(await prepare({ merge: 'main' })).toMatchObject({ conflicts: [] });
  });
});

describe('origin', () => {
  test.each([
    ['a relative path', 'git remote set-url origin ../origin.git'],
    ['insteadOf', 'git remote set-url origin short:app; git config url.$TOP/origin.git.insteadOf short:app'],
    [
      'pushurl',
      'cp -R ../origin.git ../read.git; git remote set-url origin ../read.git; git config remote.origin.pushurl ../origin.git',
    ],
    [
      'a shallow, single-branch clone',
      'cd ..; rm -rf app; git clone -q --depth 1 file://$TOP/origin.git app',
    ],
  ])('may be %s', async (_, line) => {
    const { top, root, sh, open, operatorPushes, onOrigin } = createProject();
    operatorPushes('topic', { 'b.txt': 'two' }, 'main');
    sh(root, `TOP=${top}; ${line}`);
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'two' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('log --format=%s topic')).toBe('Work\nBy hand\nStart');
  });

  test('may refuse a push, and its words come back', async () => {
    const { origin, open } = createProject();
    write(origin, { [join('hooks', 'pre-receive')]: '#!/bin/sh\necho "file too large"; exit 1' });
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'two' });
    expect(await ship(workdir)).toMatchObject(refusal('file too large'));
  });
});
