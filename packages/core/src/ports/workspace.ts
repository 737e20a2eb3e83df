export interface CommandResult {
  passed: boolean;
  /** Null when a signal or the deadline ended it. */
  exitCode: number | null;
  timedOut: boolean;
  /** The end of stdout and stderr together, without terminal escapes. */
  output: string;
  /** It was not run again: it has already passed on these very files. */
  wasRemembered?: boolean;
}

export interface WorktreeRequest {
  /** Letters, digits and dashes. The same name is the same folder. */
  name: string;
  /** Branches of `origin` to fetch. The first that exists is checked out; `origin/<name>` resolves for all. */
  branches: string[];
  /** Check out this commit of those branches instead of the tip. */
  commit?: string;
  /** `commit` is one that this workspace has made, and that no branch has yet. */
  isUnpushed?: boolean;
  /**
   * `discard`: make it a clean checkout. `keep`: never lose uncommitted work or unpushed commits; when there
   * are some, commit what is loose and merge the wanted commit into them.
   */
  leftovers: 'keep' | 'discard';
  /** Ignored files of the user's checkout to copy in. They are never committed. */
  copyFiles: string[];
  /** A branch, one of `branches`, to start merging in. Its conflicts are left for the agent. */
  merge?: string;
  /** Merge this commit of that branch instead of its tip. */
  mergeAt?: string;
  /** A commit to fetch by its id, for `diff`. Nothing of it is checked out. */
  alsoFetch?: string;
}

export type WorktreeOutcome =
  /** `start` is the commit of `origin` that the work starts from. */
  | { kind: 'ready'; workdir: string; start: string; conflicts: string[] }
  /** The branch, or the commit on it, is not there: it moved while we looked. */
  | { kind: 'missing' };

export interface CommandRequest {
  workdir: string;
  command: string;
  timeoutMs: number;
  /** A pass is remembered for the worktree's files, and new files that it leaves are not committed. */
  isGate?: boolean;
}

export interface CommitRequest {
  workdir: string;
  message: string;
  /** Stage only these. Without it, everything that is not ignored. */
  paths?: string[];
  /** Adds the committer's `Signed-off-by` line. */
  signOff?: boolean;
  timeoutMs: number;
}

/** `head` is what HEAD is now; there may have been nothing to commit. */
export type CommitOutcome =
  /** With `paths`, `leftOut` are the other changed files. */
  | { kind: 'committed'; head: string; leftOut?: string[] }
  /** An agent can fix it: a hook said no, a conflict is left, a file is too large, or the files were lost. */
  | { kind: 'refused'; output: string };

export interface PushRequest {
  workdir: string;
  /** The commit that passed the gates, so that nothing else can be pushed in its place. */
  commit: string;
  branch: string;
  /** Files, folders and globs that the secret scan passes over. */
  allowSecrets?: string[];
  timeoutMs: number;
}

export type PushOutcome =
  | { kind: 'pushed' }
  /** The branch has moved or was rewritten, or the commit was lost: prepare, and commit again. */
  | { kind: 'behind' }
  /**
   * A hook or the secret scan said no, which an agent can fix. With `remedy` it was the server, and only
   * the operator can: `output` is then the server's own words. After either, commit again before a push.
   */
  | { kind: 'refused'; output: string; remedy?: string };

export interface DiffRequest {
  workdir: string;
  from: string;
  to: string;
  /** Compare with the merge base of the two, as a pull request does. */
  sinceMergeBase?: boolean;
}

/**
 * Detached worktrees and the commands run in them. Commands and hooks get no forge credential. Each call
 * rebuilds what was deleted or damaged. An `OutsideCallError` says by its `failure` whether the trouble
 * will pass (`transient`), is this item's (`refused`), or is the whole run's (`credentials`).
 */
export interface Workspace {
  prepare(request: WorktreeRequest): Promise<WorktreeOutcome>;
  /** Passes at once when the command and the lockfiles are those of this folder's last good install. */
  install(request: CommandRequest): Promise<CommandResult>;
  /** Through the shell, in a process group of its own, with no terminal. */
  run(request: CommandRequest): Promise<CommandResult>;
  commit(request: CommitRequest): Promise<CommitOutcome>;
  /** Never with force, and never to the default branch. */
  push(request: PushRequest): Promise<PushOutcome>;
  /** A unified diff with renames detected. */
  diff(request: DiffRequest): Promise<string>;
  /** With `keep`, a worktree that has uncommitted work stays. */
  remove(request: Pick<WorktreeRequest, 'name' | 'leftovers'>): Promise<'removed' | 'kept'>;
}
