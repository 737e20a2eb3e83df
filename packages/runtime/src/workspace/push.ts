import { OutsideCallError, type PushOutcome, type PushRequest } from '@agent-loop/core/internal';
import { gitFailure } from '../git/failures.ts';
import { git, tryGit } from '../git/git.ts';
import { remedyForRefusal } from '../git/push-policy.ts';
import { plainOutput } from './commands.ts';
import { fetchBranches } from './fetch.ts';
import { openHooks } from './hooks.ts';
import { pushLfs } from './lfs.ts';
import { findCommit, inMirror, isAncestor, refOf, withMirrorLock } from './mirror.ts';
import { findLeaks, type Outgoing, readOutgoing } from './push-scan.ts';
import { updateRecord } from './record.ts';
import { putRefs, type Worktree } from './worktree.ts';

const MAX_SERVER_WORDS = 4000;

export async function push(tree: Worktree, request: PushRequest): Promise<PushOutcome> {
  const { clone, record } = tree;
  const { commit, branch } = request;
  if (branch === clone.defaultBranch || clone.formerDefaults.has(branch)) {
    return { kind: 'refused', output: `agent-loop never pushes to the default branch (${branch})` };
  }
  if (!(await isAncestor(clone, commit, record.tip))) {
    // It went with a damaged mirror. Its changes are still in the files.
    if ((await findCommit(clone, commit)) === undefined) return { kind: 'behind' };
    throw new OutsideCallError(`${commit} was not pushed: it is not a commit of this worktree`, 'refused');
  }
  const outgoing = await readOutgoing(clone, [commit, '--not', record.base, ...record.fetched]);
  if (!(await buildsOnOrigin(tree, request, outgoing))) return { kind: 'behind' };
  const refusal = (await refuseLeaks(tree, request, outgoing)) ?? (await runPrePush(tree, request));
  if (refusal === null) await pushLfs(tree, outgoing.added);
  const outcome: PushOutcome =
    refusal === null ? await send(tree, request) : { kind: 'refused', output: refusal };
  if (outcome.kind === 'refused') await updateRecord(tree, { wasRefused: true });
  if (outcome.kind === 'pushed') {
    await Promise.all([
      updateRecord(tree, { base: commit, start: { branch, commit }, wasRefused: false }),
      withMirrorLock(clone, () => git(['update-ref', refOf(branch), commit], inMirror(clone))),
      putRefs(tree, new Map([[`refs/remotes/origin/${branch}`, commit]])),
    ]);
  }
  return outcome;
}

/** False when the push would drop a commit of the branch, or publish one that a person has removed. */
async function buildsOnOrigin(
  { clone, record: { start } }: Worktree,
  { commit, branch }: PushRequest,
  { parents }: Outgoing,
): Promise<boolean> {
  if (start === undefined) return true;
  // That the branch still stands there is checked by the push itself.
  if (start.branch === branch)
    return parents.includes(start.commit) || isAncestor(clone, start.commit, commit);
  const tip = (await fetchBranches(clone, [start.branch])).tips.get(start.branch);
  return tip === undefined || isAncestor(clone, start.commit, tip);
}

async function refuseLeaks(
  { clone }: Worktree,
  request: PushRequest,
  outgoing: Outgoing,
): Promise<string | null> {
  const leaks = await findLeaks(clone, outgoing, request.allowSecrets ?? []);
  if (leaks.length === 0) return null;
  return [
    'Nothing was pushed, because the scan found:',
    ...leaks.map((leak) => `- ${leak}`),
    'Take it out. The commits that hold it will be replaced, and never pushed.',
    'Only the operator can let a test key through, with `allow-secrets` on the default branch.',
  ].join('\n');
}

async function runPrePush(
  tree: Worktree,
  { commit, branch, timeoutMs }: PushRequest,
): Promise<string | null> {
  const { clone } = tree;
  const hooks = await openHooks(tree, timeoutMs);
  if (!(await hooks.has('pre-push'))) return null;
  const ref = refOf(branch);
  const remoteCommit = (await findCommit(clone, ref)) ?? '0'.repeat(commit.length);
  // Git would not run the hook for this either.
  if (remoteCommit === commit) return null;
  const url = (clone.checkout.pushUrls?.[0] ?? clone.checkout.originUrl ?? '').replace(
    /^(https?:\/\/)[^/]*@/,
    '$1',
  );
  return hooks.run('pre-push', ['origin', url], `HEAD ${commit} ${ref} ${remoteCommit}\n`);
}

async function send(
  { clone, record }: Worktree,
  { commit, branch, timeoutMs }: PushRequest,
): Promise<PushOutcome> {
  const ref = refOf(branch);
  // A plain push would also go through on a branch that a person has wound back, and undo that. This one
  // needs the branch to stand on a commit that ours descends from, so despite its name it forces nothing.
  const lease = record.start?.branch === branch ? [`--force-with-lease=${ref}:${record.start.commit}`] : [];
  const args = ['push', '--porcelain', '--no-verify', ...lease, 'origin', `${commit}:${ref}`];
  const result = await tryGit(args, inMirror(clone, { timeoutMs }));
  if (result.exitCode === 0) return { kind: 'pushed' };
  const verdict = result.stdout
    .split('\n')
    .find((line) => line.startsWith('!\t'))
    ?.split('\t')
    .at(-1);
  if (verdict === undefined) throw gitFailure(args, result, clone.env);
  if (verdict.startsWith('[rejected]')) return { kind: 'behind' };

  const said = [...result.stderr.matchAll(/^remote: (.*\S)/gm)].map(([, line]) => line).join('\n');
  const output = plainOutput(clone, `${said.slice(0, MAX_SERVER_WORDS)}\n${verdict}`.trim());
  const remedy = remedyForRefusal(output);
  if (remedy === null)
    throw new OutsideCallError(plainOutput(clone, `git push failed: ${verdict}`), 'transient');
  return { kind: 'refused', output, remedy };
}
