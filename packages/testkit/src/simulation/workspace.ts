import type { CommandRequest, CommandResult, Workspace } from '@agent-loop/core/internal';
import type { Life } from './life.ts';
import { SECOND } from './timeline.ts';
import type { World } from './world.ts';

export interface Worktree {
  start: string;
  head: string;
  isDirty: boolean;
  merging: string | null;
  /** The head and the commit of the base, where code alone merges them. */
  byCode?: [head: string, tip: string];
}

const POLICY_REFUSAL = {
  kind: 'refused',
  output: 'a ruleset says no',
  remedy: 'change the ruleset',
} as const;

export function diffOf(paths: string[]): string {
  return paths
    .map((path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-old\n+new\n`)
    .join('');
}

/** A stand-in for git and the gates, over the repository's commit graph. A worktree's name is its folder. */
export function simulatedWorkspace(world: World, life: Life, worktrees: Map<string, Worktree>): Workspace {
  const { repo } = world;
  const { commits } = repo.state;

  function worktreeAt(workdir: string): Worktree {
    const worktree = worktrees.get(workdir);
    if (worktree === undefined) throw new Error(`${workdir} was never checked out`);
    return worktree;
  }

  function commitLoose(worktree: Worktree): string {
    const { head, isDirty, merging } = worktree;
    if (isDirty || merging) worktree.head = commits.add(merging ? [head, merging] : [head]);
    if (merging && worktree.byCode && !isDirty) world.truth.noteCleanMerge(head, worktree.head);
    return Object.assign(worktree, { isDirty: false, merging: null }).head;
  }

  async function run(): Promise<CommandResult> {
    await life.sleep(world.dice.between(SECOND, 30 * SECOND));
    const passed = !world.strikes('agentMishaps');
    return { passed, exitCode: passed ? 0 : 1, timedOut: false, output: 'checked' };
  }

  async function gate({ workdir }: CommandRequest): Promise<CommandResult> {
    const result = await run();
    const { head, byCode } = worktreeAt(workdir);
    const isSound = byCode ? world.base.fits(...byCode) : !world.base.isRed(head);
    if (result.passed && isSound && byCode) world.base.notePass(...byCode);
    return isSound ? result : { ...result, passed: false, exitCode: 1 };
  }

  return {
    async prepare({ name, branches, commit, isUnpushed, leftovers, merge, mergeAt }) {
      await life.sleep(SECOND);
      life.mayFail('from git fetch');
      const tips = branches.flatMap((branch) => repo.head(branch) ?? []);
      const start = commit ?? tips[0];
      if (start === undefined || !(isUnpushed || tips.some((tip) => commits.contains(tip, start))))
        return { kind: 'missing' };
      const old = leftovers === 'keep' ? worktrees.get(name) : undefined;
      const kept =
        old && commitLoose(old) !== old.start && !commits.contains(start, old.head) ? old.head : null;
      const head = kept && !commits.contains(kept, start) ? commits.add([kept, start]) : (kept ?? start);
      const merging = merge ? (mergeAt ?? repo.head(merge)) : null;
      worktrees.set(name, {
        start,
        head,
        isDirty: false,
        merging,
        byCode: mergeAt ? [start, mergeAt] : undefined,
      });
      const isClean =
        mergeAt && repo.state.openPullsFrom(branches[0] ?? '').every((pull) => repo.state.canMerge(pull));
      return { kind: 'ready', workdir: name, start, conflicts: merge && !isClean ? ['a.js'] : [] };
    },
    install: run,
    run: gate,
    commit: async ({ workdir }) => ({ kind: 'committed', head: commitLoose(worktreeAt(workdir)) }),
    push: ({ workdir, commit, branch }) =>
      life.send(`pushes ${commit.slice(0, 7)} to ${branch}, unless that has moved`, () => {
        const tip = repo.head(branch);
        if (tip !== null && !commits.contains(commit, tip)) return { kind: 'behind' };
        if (world.strikes('refusedPushes')) return POLICY_REFUSAL;
        repo.state.moveBranch(branch, commit);
        worktreeAt(workdir).start = commit;
        return { kind: 'pushed' };
      }),
    diff: async ({ to }) => (commits.contains(repo.head() ?? '', to) ? '' : diffOf(['a.js'])),
    async remove({ name, leftovers }) {
      if (leftovers === 'keep' && worktrees.get(name)?.isDirty) return 'kept';
      worktrees.delete(name);
      return 'removed';
    },
  };
}
