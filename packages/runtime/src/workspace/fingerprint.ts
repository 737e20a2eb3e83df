import { createHash } from 'node:crypto';
import { basename, join, normalize } from 'node:path';
import { type GitOptions, git, splitOnNul } from '../git/git.ts';
import type { Environment } from '../processes/run-process.ts';
import { readPlainFile } from './repository-files.ts';

const DEFAULT_LOCKFILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'deno.lock',
  'uv.lock',
  'poetry.lock',
  'Pipfile.lock',
  'pdm.lock',
  'Gemfile.lock',
  'Cargo.lock',
  'go.sum',
  'composer.lock',
  'mix.lock',
  'pubspec.lock',
  'Package.resolved',
  'packages.lock.json',
];

export function isLockfile(path: string): boolean {
  return DEFAULT_LOCKFILES.includes(basename(path));
}

export interface FingerprintRequest {
  workdir: string;
  env: Environment;
  run?: GitOptions['run'];
  command: string;
  /** Replaces the default list. A name matches in any folder; an entry with a slash is a path from the root. */
  lockfiles?: readonly string[];
}

/** Changes when the install command, or the path or content of a tracked lockfile, does. */
export async function lockfileFingerprint(request: FingerprintRequest): Promise<string> {
  const { workdir, env, run, command, lockfiles = DEFAULT_LOCKFILES } = request;
  const paths = lockfiles.filter((entry) => entry.includes('/')).map((entry) => normalize(`./${entry}`));
  const tracked = new Set(splitOnNul(await git(['ls-files', '-z'], { cwd: workdir, env, run })));
  const hash = createHash('sha256').update(command);
  for (const path of tracked) {
    if (!lockfiles.includes(basename(path)) && !paths.includes(path)) continue;
    const content = await readPlainFile(join(workdir, path));
    hash.update(`\0${path}\0${content?.length}\0`).update(content ?? '');
  }
  return hash.digest('hex');
}
