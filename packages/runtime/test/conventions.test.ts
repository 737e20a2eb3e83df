import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject, PUSHED, read, refusal, SECRET, TOKEN, timeoutMs, write } from './project.ts';

describe('a commit', () => {
  test('is signed off once, before the commit-msg hook looks for that', async () => {
    const { root, open, onOrigin } = createProject();
    write(root, { '.git/hooks/commit-msg': '#!/bin/sh\ngrep -q ^Signed-off-by: "$1"' });
    const { prepare, commit, push } = await open();
    const { workdir } = await prepare();
    const line = 'Signed-off-by: operator <operator@example.com>';
    write(workdir, { 'a.txt': 'two' });
    expect(await commit(workdir)).toEqual(refusal('commit-msg hook refused'));
    await commit(workdir, { message: 'fix: one', signOff: true });
    write(workdir, { 'a.txt': 'three' });
    await push(workdir, (await commit(workdir, { message: `fix: two\n\n${line}`, signOff: true })).head);
    expect(onOrigin('log --format=%B main..topic')).toBe(`fix: two\n\n${line}\n\nfix: one\n\n${line}`);
  });

  test('takes what a pre-commit hook formatted before it exited 1, and tries again only once', async () => {
    const { top, root, open, onOrigin } = createProject();
    const formatter = '#!/bin/sh\ngrep -q UGLY a.txt || exit 0\necho pretty > a.txt; touch report; exit 1';
    write(root, { '.git/hooks/pre-commit': formatter });
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    write(workdir, { 'a.txt': 'UGLY' });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('show --format= --name-only topic topic:a.txt')).toBe('a.txt\npretty');

    write(root, { '.git/hooks/pre-commit': `#!/bin/sh\nprintf x | tee -a b.txt >> ${top}/runs; exit 1` });
    write(workdir, { 'b.txt': 'two' });
    expect(await ship(workdir)).toEqual(refusal('pre-commit hook refused'));
    expect(read(top, 'runs')).toBe('xx');
  });
});

describe("only the agent's own changes are committed", () => {
  const files = { 'package-lock.json': 'old\n', 'package.json': '{"scripts":{},"dependencies":{}}' };
  const command = 'echo rewritten > package-lock.json';

  test.each([
    ['changed other files', 'echo two > a.txt', 'a.txt'],
    ['ran the install too, and committed', `${command}; echo two > a.txt; git commit -qam all`, 'a.txt'],
    ['changed a script', `echo '{"scripts":{"a":"b"},"dependencies":{}}' > package.json`, 'package.json'],
    [
      'changed dependencies',
      `echo '{"dependencies":{"a":"1"}}' > package.json`,
      'package-lock.json\npackage.json',
    ],
    ['updated the lockfile', 'echo newer > package-lock.json', 'package-lock.json'],
  ])('a lockfile that install rewrote, when the agent %s', async (_, line, changed) => {
    const { sh, open, onOrigin } = createProject(files);
    const { workspace, prepare, ship } = await open();
    const { workdir } = await prepare();
    await workspace.install({ workdir, command, timeoutMs });
    sh(workdir, line);
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe(changed);
    expect(await workspace.remove({ name: 'issue-1', leftovers: 'keep' })).toBe('removed');
  });

  test("what an install or a gate left is no work, and is not in the way of a person's push", async () => {
    const { open, operatorPushes, onOrigin } = createProject(files);
    const { workspace, prepare, commit, ship } = await open();
    const { workdir, start } = await prepare();
    await workspace.install({ workdir, command, timeoutMs });
    await workspace.run({ workdir, command: 'echo 80% > coverage.out; false', isGate: true, timeoutMs });
    expect(await commit(workdir)).toEqual({ kind: 'committed', head: start });
    write(workdir, { 'a.txt': 'two' });
    operatorPushes('topic', { 'package-lock.json': 'theirs' }, 'main');
    expect(await prepare()).toMatchObject({ conflicts: [] });
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('a.txt\npackage-lock.json');
    expect(onOrigin('show topic:package-lock.json')).toBe('theirs');
  });
});

test('a gate that passed on one tree runs once, unless something else could be why', async () => {
  const { top, root, open } = createProject({ '.gitignore': '*.local\n' });
  const { workspace, prepare, commit } = await open();
  write(root, { '.env': '1' });
  const [{ workdir }, other] = [await prepare(), await prepare({ name: 'review-1' })];
  async function runsAfter(folder: string, ending = 'true') {
    const command = `printf x >> ${top}/runs; touch cache.local report; ${ending}`;
    await workspace.run({ workdir: folder, command, isGate: true, timeoutMs });
    return read(top, 'runs').length;
  }
  expect([await runsAfter(workdir), await runsAfter(workdir), await runsAfter(other.workdir)]).toEqual([
    1, 1, 1,
  ]);
  expect([await runsAfter(workdir, 'false'), await runsAfter(workdir, 'false')]).toEqual([2, 3]);
  write(workdir, { 'a.txt': 'two', 'agents.local': '' });
  expect([await runsAfter(workdir), await runsAfter(workdir)]).toEqual([4, 5]);
  const { head } = await commit(workdir);
  expect([await runsAfter(workdir), await runsAfter(workdir)]).toEqual([6, 6]);
  const atHead = { name: 'review-1', commit: head, isUnpushed: true, leftovers: 'discard' };
  expect(await runsAfter((await prepare(atHead)).workdir)).toBe(7);
  expect(await runsAfter((await prepare({ ...atHead, copyFiles: ['.env'] })).workdir)).toBe(8);
});

test('the secret scan passes over what allow-secrets lists, but never over the forge token', async () => {
  const { open } = createProject();
  const { workspace, prepare, commit } = await open();
  const { workdir } = await prepare();
  const allowSecrets = ['test/keys/', 'one.txt', '**/*.pem', 'docs'];
  const ship = async () =>
    workspace.push({
      workdir,
      commit: (await commit(workdir)).head,
      branch: 'topic',
      allowSecrets,
      timeoutMs,
    });
  const allowed = ['test/keys/a/b', 'one.txt', 'top.pem', 'deep/er.pem', 'docs/key'];
  write(workdir, Object.fromEntries([...allowed, 'docs2/key'].map((path) => [path, `${path} ${SECRET}\n`])));
  write(workdir, { 'docs/token': TOKEN });
  expect((await ship()).output.match(/^- .*/gm)).toEqual([
    '- docs/token: the forge token',
    '- docs2/key: a secret (GITHUB_TOKEN)',
  ]);
  write(workdir, { 'docs/token': '', 'docs2/key': '' });
  expect(await ship()).toEqual(PUSHED);
});

describe('a submodule', () => {
  function withSubmodule() {
    const project = createProject();
    const add = 'git -c protocol.file.allow=always submodule -q add';
    project.sh(
      project.top,
      `for name in inner lib; do git init -q -b main $name; echo $name > $name/file; git -C $name add -A; git -C $name commit -qm One; done
       cd lib; ${add} ../inner inner; git commit -qm Inner
       cd ../other; ${add} ../lib vendor/lib; git commit -qm Lib; git push -q ../origin.git main`,
    );
    return project;
  }

  test('is checked out with those inside it, and follows a merge that moves it', async () => {
    const { top, sh, open, onOrigin } = withSubmodule();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    expect(sh(workdir, 'cat vendor/lib/file vendor/lib/inner/file; git status --porcelain')).toBe(
      'lib\ninner',
    );
    write(workdir, { 'a.txt': 'two', 'vendor/lib/built.o': '' });
    expect(await ship(workdir)).toEqual(PUSHED);
    sh(
      top,
      `echo newer > lib/file; git -C lib commit -qam Two
       cd other; git -C vendor/lib pull -q; git commit -qam Bump; git push -q ../origin.git main`,
    );
    await prepare({ merge: 'main' });
    expect(read(workdir, 'vendor/lib/file')).toBe('newer\n');
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('a.txt');
  });

  test('may move to a commit that its repository has, but edits and new commits in it are refused', async () => {
    const { sh, open, onOrigin } = withSubmodule();
    const { prepare, ship } = await open();
    const { workdir } = await prepare();
    const lib = join(workdir, 'vendor/lib');
    write(lib, { file: 'edited' });
    expect(await ship(workdir)).toEqual(refusal('its own repository lacks: vendor/lib'));
    sh(lib, 'git commit -qam mine');
    expect(await ship(workdir)).toEqual(refusal('its own repository lacks: vendor/lib'));
    sh(lib, 'git checkout -q origin/main~');
    expect(await ship(workdir)).toEqual(PUSHED);
    expect(onOrigin('diff --name-only main topic')).toBe('vendor/lib');
  });

  test('is fetched only from an address that the default branch gives', async () => {
    const { top, sh, open, warnings } = withSubmodule();
    sh(top, 'git -C origin.git branch topic main; git -C origin.git update-ref refs/heads/main main~');
    const { workdir } = await (await open()).prepare();
    expect(read(workdir, 'vendor/lib/file')).toBeNull();
    expect(warnings).toEqual([expect.stringContaining('the default branch does not list it')]);
  });
});
