import { OutsideCallError, type PushOutcome, type PushRequest } from '@agent-loop/core/internal';
import { git, gitFailure, tryGit } from '../git/git.ts';
import { plainOutput } from './commands.ts';
import { openHooks } from './hooks.ts';
import { inMirror, isAncestor, refOf, withMirrorLock } from './mirror.ts';
import { scanCommits } from './push-scan.ts';
import { inWorktree, updateRecord, type Worktree } from './worktree.ts';

const SERVER_TROUBLE = /\((failed to (lock|update ref)|cannot lock ref|Internal Server Error|unpacker error)/;

export async function push(tree: Worktree, request: PushRequest): Promise<PushOutcome> {
  const { site, record } = tree;
  const { commit, branch } = request;
  if (branch === site.defaultBranch) {
    return { kind: 'refused', output: `agent-loop never pushes to the default branch (${branch})` };
  }
  if (!(await isAncestor(site, commit, record.tip))) {
    throw new OutsideCallError(`${commit} was not pushed: it is not a commit of ${tree.workdir}`, 'refused');
  }
  const refusal = (await refuseLeaks(tree, commit)) ?? (await runPrePush(tree, request));
  const outcome: PushOutcome =
    refusal === null ? await send(tree, request) : { kind: 'refused', output: refusal };
  if (outcome.kind === 'refused') await updateRecord(tree, { wasRefused: true });
  if (outcome.kind === 'pushed') {
    await updateRecord(tree, { base: commit, wasRefused: false });
    await withMirrorLock(site, () => git(['update-ref', refOf(branch), commit], inMirror(site)));
    // A convenience for the agent, which may have put a ref of its own in the way.
    await tryGit(['update-ref', `refs/remotes/origin/${branch}`, commit], inWorktree(tree));
  }
  return outcome;
}

async function refuseLeaks({ site, record }: Worktree, commit: string): Promise<string | null> {
  const leaks = await scanCommits(site, [commit, '--not', record.base, ...record.fetched]);
  if (leaks.length === 0) return null;
  const advice = 'Take it out. The commits that hold it will be replaced, and never pushed.';
  return ['Nothing was pushed, because the scan found:', ...leaks.map((leak) => `- ${leak}`), advice].join(
    '\n',
  );
}

async function runPrePush(
  tree: Worktree,
  { commit, branch, timeoutMs }: PushRequest,
): Promise<string | null> {
  const { site } = tree;
  const ref = refOf(branch);
  const known = await tryGit(['rev-parse', '--quiet', '--verify', ref], inMirror(site));
  const remoteCommit = known.stdout.trim() || '0'.repeat(commit.length);
  // Git would not run the hook for this either.
  if (remoteCommit === commit) return null;
  const url = (site.checkout.pushUrls?.[0] ?? site.checkout.originUrl ?? '').replace(
    /^(https?:\/\/)[^/]*@/,
    '$1',
  );
  const runHook = await openHooks(tree, timeoutMs);
  return runHook('pre-push', ['origin', url], `HEAD ${commit} ${ref} ${remoteCommit}\n`);
}

async function send({ site }: Worktree, { commit, branch, timeoutMs }: PushRequest): Promise<PushOutcome> {
  const args = ['push', '--porcelain', '--no-verify', 'origin', `${commit}:${refOf(branch)}`];
  const result = await tryGit(args, inMirror(site, { timeoutMs }));
  if (result.exitCode === 0) return { kind: 'pushed' };
  const verdict = result.stdout.split('\n').find((line) => line.startsWith('!\t')) ?? '';
  if (verdict.includes('\t[rejected]')) return { kind: 'behind' };
  if (verdict === '') throw gitFailure(args, result, site.env);
  const summary = verdict.split('\t').at(-1);
  if (verdict.includes('\t[remote failure]') || SERVER_TROUBLE.test(verdict)) {
    throw new OutsideCallError(plainOutput(site, `git push failed: ${summary}`), 'transient');
  }
  return { kind: 'refused', output: plainOutput(site, `${result.stderr}${summary}`) };
}
