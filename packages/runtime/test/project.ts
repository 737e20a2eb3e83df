import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { findCheckout } from '../src/git/checkout.ts';
import { createWorkspace } from '../src/workspace/workspace.ts';

export const TOKEN = 'forge-token-for-tests-0001';
export const timeoutMs = 120_000;
export const PUSHED = { kind: 'pushed' };
export const refusal = (text: string) => ({ kind: 'refused', output: expect.stringContaining(text) });
/** In two pieces, so that no scanner trips over this file. */
export const SECRET = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'.replace('wWPw5', 'Qm3Zr')].join('_');

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-runtime-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** A file that starts with `#!` is made executable. */
export function write(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

export function read(...path: string[]) {
  return existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : null;
}

/** A bare origin, the user's checkout of it, and a second clone from which the operator pushes. */
export function createProject(files: Record<string, string> = {}) {
  const top = temporaryFolder();
  const [origin, root, other, userHome] = ['origin.git', 'app', 'other', 'home'].map((name) =>
    join(top, name),
  );
  write(userHome, { '.gitconfig': '[user]\nname = operator\nemail = operator@example.com\n' });
  const env: Record<string, string> = {
    PATH: process.env.PATH,
    HOME: userHome,
    GIT_CONFIG_NOSYSTEM: '1',
    GH_TOKEN: TOKEN,
  };
  const sh = (cwd: string, line: string) =>
    execFileSync('/bin/sh', ['-ec', line], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  write(other, { 'a.txt': 'one\n', 'b.txt': 'one\n', ...files });
  sh(
    top,
    `git init -q --template= --bare -b main origin.git; cd other; git init -q --template= -b main; git add -A
     git commit -qm Start; git push -q ../origin.git main; git clone -q --template= ${origin} ${root}`,
  );
  const warnings: string[] = [];

  async function open(options = {}) {
    const workspace = createWorkspace({
      checkout: await findCheckout(root, env),
      home: join(userHome, '.agent-loop'),
      env,
      defaultBranch: 'main',
      reporter: { report: ({ message }) => warnings.push(message) },
      ...options,
    });
    const request = { name: 'issue-1', branches: ['topic', 'main'], leftovers: 'keep', copyFiles: [] };
    const prepare = (more = {}) => workspace.prepare({ ...request, ...more });
    const commit = (workdir: string, more = {}) =>
      workspace.commit({ workdir, message: 'Work', timeoutMs, ...more });
    const push = (workdir: string, head: string) =>
      workspace.push({ workdir, commit: head, branch: 'topic', timeoutMs });
    async function ship(workdir: string) {
      const outcome = await commit(workdir);
      return outcome.kind === 'committed' ? push(workdir, outcome.head) : outcome;
    }
    return { workspace, prepare, commit, push, ship };
  }

  function operatorPushes(branch: string, changes: Record<string, string>, from = branch) {
    sh(other, `git fetch -q ../origin.git ${from}; git checkout -q --detach FETCH_HEAD`);
    write(other, changes);
    return sh(
      other,
      `git add -Af; git commit -qm "By hand"; git push -qf ../origin.git HEAD:refs/heads/${branch}; git rev-parse HEAD`,
    );
  }

  const onOrigin = (line: string) => sh(origin, `git ${line}`);
  return { top, origin, root, userHome, env, warnings, sh, open, operatorPushes, onOrigin };
}
