import { join } from 'node:path';
import { type CommitOutcome, type CommitRequest, OutsideCallError } from '@agent-loop/core/internal';
import { git, gitFailure, tryGit } from '../git/git.ts';
import { readText } from '../state/files.ts';
import { plainOutput } from './commands.ts';
import { openHooks, type RunHook } from './hooks.ts';
import { checkIdentity, inMirror } from './mirror.ts';
import { putFile } from './repository-files.ts';
import {
  draftCommit,
  filesWithMarkers,
  headsOf,
  parentFlags,
  parentsOf,
  stage,
  treeOf,
  unstagedFiles,
  writeTree,
} from './staging.ts';
import { signsCommits } from './user-git.ts';
import {
  forgetOperations,
  inWorktree,
  isRebasing,
  moveHead,
  updateRecord,
  type Worktree,
} from './worktree.ts';

/**
 * One commit of the files as the agent left them. Commits that it made itself are folded in, so that
 * all that is pushed has passed the user's hooks and carries the user's name and signature.
 */
export async function commit(tree: Worktree, request: CommitRequest): Promise<CommitOutcome> {
  if (await isRebasing(tree)) {
    return refused('A rebase is under way. Finish it with `git rebase --continue`, or `git rebase --abort`.');
  }
  const { tip, base, wasRefused } = tree.record;
  const heads = await headsOf(tree);
  // After a refused push, the commits that it held are replaced: taking a secret out must be enough.
  const parents = wasRefused
    ? await parentsOf(tree, base, [...heads, tip])
    : await parentsOf(tree, tip, heads);
  const [first = tip, ...merged] = parents;

  if (request.paths && merged.length === 0) {
    await git(['read-tree', '--reset', wasRefused ? tip : first], inWorktree(tree));
  }
  const complaint = await stage(tree, request.paths);
  if (complaint !== null) return refused(plainOutput(tree.site, complaint));
  if (merged.length === 0 && (await writeTree(tree, parents)) === (await treeOf(tree, first))) {
    return settleOn(tree, first, request);
  }
  const marked = await filesWithMarkers(tree, parents);
  if (marked.length > 0) return refused(`Conflict markers are left in: ${marked.join(', ')}`);
  await checkIdentity(tree.site);

  // Hooks must see the whole change as staged.
  if (merged.length > 0) await putFile(join(tree.gitFolder, 'MERGE_HEAD'), `${merged.join('\n')}\n`);
  if (heads[0] !== first) await moveHead(tree, first);
  const runHook = await openHooks(tree, request.timeoutMs);
  const messageFile = join(tree.gitFolder, 'COMMIT_EDITMSG');
  await putFile(messageFile, `${request.message.trim()}\n`);
  const refusal = await runCommitHooks(runHook, messageFile);
  if (refusal !== null) return refused(refusal);

  const message = (await readText(messageFile)) ?? request.message;
  const outcome = await settleOn(tree, await seal(tree, parents, message, request.timeoutMs), request);
  // As in git, its exit code changes nothing.
  await runHook('post-commit');
  return outcome;
}

function refused(output: string): CommitOutcome {
  return { kind: 'refused', output };
}

async function runCommitHooks(runHook: RunHook, messageFile: string): Promise<string | null> {
  return (
    (await runHook('pre-commit')) ??
    (await runHook('prepare-commit-msg', [messageFile, 'message'])) ??
    (await runHook('commit-msg', [messageFile]))
  );
}

/** Brings the staged files into the mirror, and makes the real commit there. */
async function seal(tree: Worktree, parents: string[], message: string, timeoutMs: number): Promise<string> {
  const { site } = tree;
  const content = await writeTree(tree, parents);
  const draft = await draftCommit(tree, content, parents);
  const local = ['-c', 'protocol.version=2', '-c', 'protocol.file.allow=always'];
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  // The other end of this fetch runs in the agent's repository.
  await git(
    [...local, 'fetch', ...flags, tree.gitFolder, draft],
    inMirror(site, { env: site.envWithoutCredentials }),
  );

  const isSigned = signsCommits(site.user);
  const args = ['commit-tree', ...(isSigned ? ['-S'] : []), ...parentFlags(parents), content];
  const result = await tryGit(args, inMirror(site, { stdin: message.replaceAll('\0', ''), timeoutMs }));
  if (result.exitCode === 0) return result.stdout.trim();
  const failure = gitFailure(args, result, site.env);
  if (!isSigned) throw failure;
  throw new OutsideCallError(
    `${failure.message}; unlock your signing key, so that it needs no prompt`,
    'credentials',
  );
}

async function settleOn(tree: Worktree, head: string, { paths }: CommitRequest): Promise<CommitOutcome> {
  await updateRecord(tree, { tip: head, wasRefused: false });
  await moveHead(tree, head);
  await forgetOperations(tree);
  return { kind: 'committed', head, ...(paths && { leftOut: await unstagedFiles(tree) }) };
}
