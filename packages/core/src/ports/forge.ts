import type { Check, Issue, IssueSnapshot, Pull, PullSnapshot } from '../model/snapshot.ts';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

export interface Repository {
  /** `owner/repo`. */
  name: string;
  defaultBranch: string;
  isPrivate: boolean;
  /** Null when the forge does not say. */
  canPush: boolean | null;
  mergeMethods: MergeMethod[];
}

/** What moved since the last call of `changes()`. */
export interface Changes {
  /** True on the first call, and whenever the forge cannot tell what changed. */
  isUnknown: boolean;
  /** Issues and pull requests whose text, labels, head, state or comments changed, and perhaps their checks. */
  numbers: number[];
  defaultBranchMoved: boolean;
}

export interface Milestone {
  number: number;
  title: string;
}

export interface Quota {
  limit: number;
  remaining: number;
  resetsAt: number;
}

/** Labels and comments work alike on issues and pull requests, so `number` is either. */
export type ForgeEffect =
  /** A body that ends in a marker is stored at most once, however often this is applied. */
  | { type: 'comment'; number: number; body: string }
  | { type: 'reply'; number: number; thread: number; body: string }
  | { type: 'edit-comment'; id: number; body: string }
  | { type: 'delete-comment'; id: number }
  | { type: 'add-label'; number: number; label: string }
  | { type: 'remove-label'; number: number; label: string }
  | { type: 'create-label'; label: string; color: string; description: string }
  /** Finds the branch's open pull request if there already is one, or a closed one with this body's marker. */
  | { type: 'open-pull'; branch: string; base: string; title: string; body: string }
  | { type: 'rerun-check'; check: Check }
  | {
      type: 'set-status';
      commit: string;
      context: string;
      state: 'pending' | 'success' | 'failure' | 'error';
      description: string;
      url?: string;
    }
  | { type: 'merge'; number: number; head: string; method: MergeMethod }
  | { type: 'delete-branch'; branch: string };

/**
 * A write that is already in place is `done`. `id` is the new comment's id or the pull request's number.
 * Only `merge` and `rerun-check` answer `declined`; any other failure is thrown.
 */
export type ForgeOutcome =
  | { kind: 'done'; id?: number }
  /** With `isTooEarly`, the same write can work later: a rerun, once the other jobs of its run have ended. */
  | { kind: 'declined'; reason: string; isTooEarly?: boolean };

/** Why a check failed, as far as the forge can tell. All of it is outside text. */
export interface CheckFailure {
  /** The name of the step that failed. */
  step: string | null;
  /** `path` is empty for one that is about no file. */
  annotations: { path: string; line: number | null; message: string }[];
  /** The log up to its last error, without the clean-up that follows. */
  log: string | null;
}

export interface NewIssue {
  title: string;
  /** Ends in a marker, by which a repeat finds the issue. */
  body: string;
  labels: string[];
  /** The title of an open milestone. */
  milestone: string | null;
}

/** A review that gives no verdict. */
export interface NewReview {
  commit: string;
  /** Ends in a marker, by which a repeat finds the review. */
  body: string;
  /** Each on a line of the new side of the diff. */
  comments: { path: string; line: number; body: string }[];
}

export interface Attachment {
  bytes: Uint8Array;
  /** As the server names it, such as `image/png`. */
  mediaType: string;
}

/** Something that the token may not do. `text` names the permission, and what fails without it. */
export interface TokenGap {
  text: string;
  /** True when no issue can get to a pull request without it. */
  isFatal: boolean;
}

/**
 * One repository on a forge. Lists are whole. What cannot be read is thrown as an `OutsideCallError`;
 * null always means that the thing does not exist.
 */
export interface Forge {
  /** What to call it in a message. */
  readonly name?: string;
  repository(): Promise<Repository>;
  /** The token's own login; null for a token that is no user. */
  viewer(): Promise<string | null>;
  /** Changes nothing. It may send writes that cannot succeed, to see how they are refused. */
  tokenGaps?(): Promise<TokenGap[]>;
  /** The forge's clock, as far as its last answer showed it. */
  now(): number;
  quota(): Quota | null;
  /** A fixed, small number of requests, whatever the size of the repository. */
  changes(): Promise<Changes>;
  /** One request, for between two calls of `changes()`: true when the next has a new post to tell of. */
  hasNews?(): Promise<boolean>;
  /**
   * `changes()` across processes: what moved since the call that gave `bookmark`. It may leave out what
   * `openPulls()` shows, such as a new head.
   */
  changesSince?(bookmark: string | null): Promise<Changes & { bookmark: string }>;

  branchHead(branch: string): Promise<string | null>;
  isProtected?(branch: string): Promise<boolean>;
  /** Whether this login has write access; null when the forge does not say. */
  canWrite?(login: string): Promise<boolean | null>;
  /** A text file on the default branch. */
  file(path: string): Promise<string | null>;
  /** The paths of the files under a folder of the default branch, at any depth. */
  filesUnder(folder: string): Promise<string[]>;
  hasWorkflows(): Promise<boolean>;
  labels(): Promise<string[]>;
  openMilestones(): Promise<Milestone[]>;

  /** Issues only, lowest number first. */
  openIssues(): Promise<Issue[]>;
  closedIssuesLabelled(label: string): Promise<Issue[]>;
  /** Null also when the number is a pull request's, or the issue has moved to another repository. */
  issue(number: number): Promise<IssueSnapshot | null>;
  /** Whether a comment's text has ever been edited; null when the forge does not say. */
  wasEdited?(comment: number): Promise<boolean | null>;
  /** Null, with no request, for an address that is not one of the forge's own attachments; and for one that is gone or larger. */
  attachment?(url: string, maxBytes: number): Promise<Attachment | null>;
  /** The state of an issue or a pull request; a merged one is closed. */
  stateOf(number: number): Promise<'open' | 'closed' | null>;
  /** The open issues that the forge's own "blocked by" links name. */
  openBlockers(issue: number): Promise<number[]>;

  /** Lowest number first. */
  openPulls(): Promise<Pull[]>;
  /** The 100 closed or merged pull requests that changed last. */
  recentlyClosedPulls(): Promise<Pull[]>;
  /** Every pull request, open or not, from one of this repository's branches, lowest number first. */
  pullsFrom(branch: string): Promise<Pull[]>;
  pull(number: number): Promise<Pull | null>;
  /**
   * Read so that `pull.head` was still the head after everything else had been read. With `threads`, a
   * forge may read only the pull request, its comments and its reviews, and leave the rest unknown.
   */
  snapshot(number: number, scope?: 'threads'): Promise<PullSnapshot | null>;
  /** A unified diff. Null also when it is too large to be had. */
  pullDiff?(number: number): Promise<string | null>;
  /** Null when they could not all be read. */
  checks(commit: string): Promise<Check[] | null>;
  /** The end of a check's log; null when it has none that we can read. */
  checkLog(check: Check): Promise<string | null>;
  checkFailure?(check: Check): Promise<CheckFailure>;
  /** How many commits of `base` the commit lacks; null when the forge does not say. */
  commitsBehind(commit: string, base: string): Promise<number | null>;

  apply(effect: ForgeEffect): Promise<ForgeOutcome>;
  editPull?(number: number, text: { title?: string; body?: string }): Promise<void>;
  /** Makes it once, however often this is called. Resolves to its number. */
  createIssue?(issue: NewIssue): Promise<number>;
  /** The forge's own sub-issue and "blocked by" links. Safe to repeat, and silent where the forge has none. */
  linkIssue?(issue: number, links: { parent: number; blockedBy: number[] }): Promise<void>;
  /** Posts all of it once, or none: `declined` when a line is not in the diff, or an unsent review is in the way. */
  postReview?(pull: number, review: NewReview): Promise<ForgeOutcome>;
  /** Asks a person or a bot for a review. Asking twice does no harm. */
  requestReview?(pull: number, login: string): Promise<void>;
  /** `thread` is the id of its first comment. One that is resolved or gone is left as it is. */
  resolveThread?(pull: number, thread: number): Promise<void>;
}
