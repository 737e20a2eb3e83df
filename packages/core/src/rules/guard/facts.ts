/** Relative to the top of a clone. */
export const ROLE_FILE = '.agent-loop/role';
export const DEFAULT_BRANCH_FILE = '.agent-loop/default-branch';
export const SESSION_FILE = '.agent-loop/session';

/** What a push depends on, in one working tree. */
export interface RepositoryFacts {
  /** The same for every folder of one working tree. */
  id: string;
  /** Empty when the clone does not record one. */
  defaultBranches(): string[];
  /** `HEAD` when detached, null when it cannot be read. */
  currentBranch(): string | null;
  previousBranch(): string | null;
  /** Every value of a key of git's configuration, the strongest last. */
  config(key: string): string[];
}

/** Asked only when a rule needs the answer: most commands need none. Paths are absolute. */
export interface GuardFacts {
  workingFolder: string;
  home: string;
  /** The top of the clone with a role that holds this folder, or whose worktree does. */
  roleCloneOf(folder: string): string | null;
  repositoryAt(folder: string): RepositoryFacts | null;
  exists(path: string): boolean;
  /** Null when there is no such file. */
  readFile(path: string): string | null;
}
