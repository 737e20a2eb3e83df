import { join } from 'node:path';
import type { CommitOutcome, CommitRequest } from '@agent-loop/core/internal';
import { git } from '../git/git.ts';
import { signedOff } from '../git/sign-off.ts';
import { plainOutput } from './commands.ts';
import { filesWithMarkers } from './conflicts.ts';
import { type Hooks, openHooks } from './hooks.ts';
import { checkIdentity, inMirror } from './mirror.ts';
import { updateRecord } from './record.ts';
import { putFile, readPlainText } from './repository-files.ts';
import { seal } from './seal.ts';
import {
  agentsChanges,
  headsOf,
  parentsOf,
  type Staged,
  stage,
  stagedChanges,
  writeTree,
} from './staging.ts';
import { unfitToCommit, unfitToStage } from './unfit-files.ts';
import { forgetOperations, inWorktree, isRebasing, moveHead, type Worktree } from './worktree.ts';

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg'];

/**
 * One commit of the files as the agent left them. Commits that it made itself are folded in, so that
 * all that is pushed has passed the user's hooks and carries the user's name and signature.
 */
export async function commit(tree: Worktree, request: CommitRequest): Promise<CommitOutcome> {
  const refused = (output: string): CommitOutcome => ({
    kind: 'refused',
    output: plainOutput(tree.clone, output),
  });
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
  const complaint = await stageWork(tree, request.paths);
  if (complaint !== null) return refused(complaint);
  const staged = await stagedChanges(tree, parents);
  if (merged.length === 0 && staged.length === 0) return settleOn(tree, first, request);
  const unfit = await unfitToCommit(tree, staged);
  if (unfit !== null) return refused(unfit);
  const marked = await filesWithMarkers(tree, staged, parents);
  if (marked.length > 0) return refused(`Conflict markers are left in: ${marked.join(', ')}`);
  await checkIdentity(tree.clone);

  let message = `${request.message.trim()}\n`;
  if (request.signOff) message = await signedOff(message, inMirror(tree.clone));
  const hooks = await openHooks(tree, request.timeoutMs);
  if ((await Promise.all(COMMIT_HOOKS.map(hooks.has))).some(Boolean)) {
    // Hooks must see the whole change as staged.
    if (merged.length > 0) await putFile(join(tree.gitFolder, 'MERGE_HEAD'), `${merged.join('\n')}\n`);
    await moveHead(tree, first);
    const messageFile = join(tree.gitFolder, 'COMMIT_EDITMSG');
    await putFile(messageFile, message);
    const refusal =
      (await runPreCommit(tree, hooks, staged)) ??
      (await hooks.run('prepare-commit-msg', [messageFile, 'message'])) ??
      (await hooks.run('commit-msg', [messageFile]));
    if (refusal !== null) return refused(refusal);
    message = (await readPlainText(messageFile)) ?? message;
    // A hook may have staged more, or have put back all that was changed.
    const isEmpty = (await stagedChanges(tree, parents)).length === 0;
    if (isEmpty && merged.length === 0) return settleOn(tree, first, request);
  }

  const head = await seal(tree, { content: await writeTree(tree), parents, message }, request.timeoutMs);
  const outcome = await settleOn(tree, head, request);
  // As in git, its exit code changes nothing.
  await hooks.run('post-commit');
  return outcome;
}

async function stageWork(tree: Worktree, paths?: readonly string[]): Promise<string | null> {
  const isWanted = (path: string): boolean =>
    paths?.some((each) => `${path}/`.startsWith(`${each}/`)) ?? true;
  const changes = (await agentsChanges(tree)).filter(({ path }) => isWanted(path));
  return (await unfitToStage(tree, changes)) ?? stage(tree, paths);
}

/** A formatter mends the files, and then fails to say that it has. That is worth one more try. */
async function runPreCommit(tree: Worktree, hooks: Hooks, staged: Staged[]): Promise<string | null> {
  const before = await writeTree(tree);
  const refusal = await hooks.run('pre-commit');
  if (refusal === null) return null;
  const paths = staged.filter(({ mode }) => mode !== '000000').map(({ path }) => path);
  const hasFormatted = (await stage(tree, paths)) === null && (await writeTree(tree)) !== before;
  return hasFormatted ? hooks.run('pre-commit') : refusal;
}

async function settleOn(tree: Worktree, head: string, { paths }: CommitRequest): Promise<CommitOutcome> {
  await updateRecord(tree, { tip: head, wasRefused: false });
  await moveHead(tree, head);
  await forgetOperations(tree);
  return {
    kind: 'committed',
    head,
    ...(paths && { leftOut: (await agentsChanges(tree)).map(({ path }) => path) }),
  };
}
