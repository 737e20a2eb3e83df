import { UsageError } from '@agent-loop/core/internal';
import { git } from '../git/git.ts';
import type { Clone } from './clone.ts';
import { findCommit, inMirror, refOf, withMirrorLock } from './mirror.ts';

export const FETCH_TIMEOUT_MS = 30 * 60_000;
export const FETCH_FLAGS = [
  '--quiet',
  '--update-shallow',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
];
/** Even asking whether the mirror needs packing costs two processes. */
const FETCHES_BETWEEN_PACKING = 20;

export interface Fetched {
  /** By branch, for those that `origin` has. An earlier name of the default branch gives its tip. */
  tips: Map<string, string>;
  /** By full name. */
  tags: Map<string, string>;
}

/** Fetches these branches and the default one, which it follows to a new name. */
export async function fetchBranches(clone: Clone, branches: readonly string[]): Promise<Fetched> {
  if (clone.localBase) return fetchCheckout(clone, clone.localBase);
  if (!clone.checkout.originUrl) {
    throw new UsageError('this checkout has no remote named origin: add it with `git remote add origin URL`');
  }
  const fetched = await fetchOnce(clone, [...branches, clone.defaultBranch]);
  const tip = fetched.tips.get(clone.defaultBranch);
  if (tip === undefined) return (await followRename(clone)) ? fetchBranches(clone, branches) : fetched;
  for (const name of clone.formerDefaults) {
    if (branches.includes(name) && !fetched.tips.has(name)) fetched.tips.set(name, tip);
  }
  return fetched;
}

async function fetchOnce(clone: Clone, branches: readonly string[]): Promise<Fetched> {
  const refs = [...new Set(branches)].map(refOf);
  // A pattern that matches nothing is no error, as a plain name would be, and it prunes a deleted branch.
  const refspecs = refs.map((ref) => `+${ref}*:${ref}*`);
  const packing = clone.fetches++ % FETCHES_BETWEEN_PACKING === 0 ? [] : ['--no-auto-gc'];
  const listed = await withMirrorLock(clone, async () => {
    const args = ['fetch', ...FETCH_FLAGS, '--prune', ...packing, 'origin', ...refspecs];
    await git(args, inMirror(clone, { timeoutMs: FETCH_TIMEOUT_MS }));
    return listRefs(clone, [...refs, 'refs/tags']);
  });
  const tips = listed.flatMap(([ref, commit]): [string, string][] =>
    refs.includes(ref) ? [[ref.slice('refs/heads/'.length), commit]] : [],
  );
  return { tips: new Map(tips), tags: new Map(listed.filter(([ref]) => ref.startsWith('refs/tags/'))) };
}

async function fetchCheckout(clone: Clone, base: string): Promise<Fetched> {
  const refspecs = [
    '+HEAD:refs/local/head',
    `+${base}:${refOf(clone.defaultBranch)}`,
    '+refs/tags/*:refs/tags/*',
  ];
  await fetchInto(clone, clone.checkout.root, refspecs);
  return {
    tips: new Map([[clone.defaultBranch, base]]),
    tags: new Map(await listRefs(clone, ['refs/tags'])),
  };
}

/** For the head of a contributor's pull request, which may be on no branch of `origin`. */
export async function fetchCommit(clone: Clone, commit: string): Promise<void> {
  if (!/^[\da-f]{40,64}$/.test(commit) || (await findCommit(clone, commit))) return;
  await fetchInto(clone, 'origin', [commit]);
}

/** `source` is `origin`, or the path of a repository. */
export async function fetchInto(clone: Clone, source: string, refspecs: string[]): Promise<void> {
  const local = ['-c', 'protocol.version=2', '-c', 'protocol.file.allow=always'];
  await withMirrorLock(clone, () =>
    git(
      [...local, 'fetch', ...FETCH_FLAGS, '--no-auto-gc', source, ...refspecs],
      inMirror(clone, { timeoutMs: FETCH_TIMEOUT_MS }),
    ),
  );
}

export async function listRefs(clone: Clone, patterns: string[]): Promise<[ref: string, object: string][]> {
  const listing = await git(
    ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns],
    inMirror(clone),
  );
  return [...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', object = '']) => [ref, object]);
}

async function followRename(clone: Clone): Promise<boolean> {
  const answer = await git(['ls-remote', '--symref', 'origin', 'HEAD'], inMirror(clone));
  const name = /^ref: refs\/heads\/(\S+)\tHEAD\n\w/.exec(answer)?.[1];
  if (name === undefined || name === clone.defaultBranch) return false;
  const message = `the default branch ${clone.defaultBranch} is now ${name}`;
  clone.reporter.report({ level: 'info', event: 'default-branch', message });
  clone.formerDefaults.add(clone.defaultBranch).delete(name);
  clone.defaultBranch = name;
  return true;
}
