export interface WorkingCopy {
  /** Null when HEAD is detached. */
  branch: string | null;
  head: string;
  /** Each uncommitted file, with a stamp that changes when the file does. */
  changes: { path: string; stamp: string }[];
  /** Changes when git's config or hooks do. */
  setup: string;
}

export interface CommitFacts {
  parents: string[];
  message: string;
  /** Against its first parent, with renames detected. */
  diff: string;
}

export interface EditsCommitRequest {
  paths: string[];
  message: string;
  /** Adds the committer's `Signed-off-by` line. */
  signOff?: boolean;
  /** Nothing is committed, and no hook runs, unless the checkout still has this head and setup. */
  expected: Pick<WorkingCopy, 'head' | 'setup'>;
  timeoutMs: number;
}

export type EditsCommitOutcome =
  | { kind: 'committed'; head: string }
  /** A hook said no. An agent can fix that. */
  | { kind: 'refused'; output: string }
  | { kind: 'changed' };

/** The user's own checkout, edited in place. Nothing here stashes, pushes or touches a file that is not named. */
export interface CheckoutEdits {
  state(): Promise<WorkingCopy>;
  commitFacts(commit: string): Promise<CommitFacts>;
  /** The uncommitted changes of these files, new ones included. */
  pendingDiff(paths: string[]): Promise<string>;
  /** As the user, signed if they sign. Their hooks run, without credentials. */
  commitEdits(request: EditsCommitRequest): Promise<EditsCommitOutcome>;
  /** Moves the changes of these files into a patch outside the checkout, and resolves to its path. */
  setAside(request: { name: string; paths: string[] }): Promise<string>;
}
