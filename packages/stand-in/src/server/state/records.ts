// What the stand-in stores. Times are epoch milliseconds by its clock.
import type { User } from '../users.ts';

export type MergeMethod = 'merge' | 'squash' | 'rebase';
export type ReviewState = 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED' | 'PENDING';
export type StatusState = 'pending' | 'success' | 'failure' | 'error';

/** @public The declarations of the records below name it. */
export interface Post {
  id: number;
  /** The issue or pull request that it belongs to. */
  number: number;
  author: User;
  body: string;
  createdAt: number;
  updatedAt: number;
  /** When its body was last edited. */
  editedAt?: number;
}

export type CommentRecord = Post;

export interface IssueRecord extends Post {
  title: string;
  state: 'open' | 'closed';
  stateReason: 'completed' | 'not_planned' | 'reopened' | null;
  closedAt: number | null;
  labels: string[];
  milestone: MilestoneRecord | null;
  blockedBy: number[];
  subIssues: number[];
  assignees: User[];
  isLocked: boolean;
  /** The API address of the issue that it became in another repository. */
  movedTo: string | null;
  comments: CommentRecord[];
}

export interface PullRecord extends IssueRecord {
  branch: string;
  base: string;
  head: string;
  /** Where the base was when the head last moved. */
  baseCommit: string;
  isFork: boolean;
  isDraft: boolean;
  merge: { commit: string; by: User; at: number } | null;
  reviews: ReviewRecord[];
  /** The logins whose review is asked for and has not come. */
  requestedReviewers: string[];
  inlineComments: InlineCommentRecord[];
  /** While true, `head` does not follow the branch. */
  isHeadLagging: boolean;
  /** How many more reads answer `mergeable: null`. */
  unknownMergeableReads: number;
}

export interface ReviewRecord extends Post {
  state: ReviewState;
  commit: string;
}

export interface InlineCommentRecord extends Post {
  review: ReviewRecord;
  path: string;
  line: number;
  startLine: number | null;
  side: 'LEFT' | 'RIGHT';
  commit: string;
  inReplyTo: number | null;
  /** On the first comment of a thread. */
  isResolved?: boolean;
}

export interface LabelRecord {
  id: number;
  name: string;
  color: string;
  description: string;
}

export interface MilestoneRecord {
  id: number;
  number: number;
  title: string;
  state: 'open' | 'closed';
  createdAt: number;
}

/** One app's answer to one trigger. For Actions it is also the workflow run. */
export interface SuiteRecord {
  id: number;
  commit: string;
  app: string;
  workflow: string;
  event: string;
  createdAt: number;
  runs: CheckRunRecord[];
  /** Of a workflow run that ended before it had a job. */
  conclusion?: string;
}

/** For Actions it is also the job. */
export interface CheckRunRecord {
  id: number;
  suite: SuiteRecord;
  name: string;
  status: string;
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  log: string | null;
  /** The step that its conclusion is about; null when no step ran. */
  step: string | null;
  annotations: Annotation[];
  startedAt: number;
  completedAt: number | null;
}

export interface Annotation {
  message: string;
  path?: string;
  line?: number;
  level?: 'notice' | 'warning' | 'failure';
}

export interface Protection {
  /** `classic` by default. Only an administrator may read all of that, whereas anybody may read a ruleset. */
  kind?: 'classic' | 'ruleset';
  requiredChecks?: string[];
  mustBeUpToDate?: boolean;
  requiredApprovals?: number;
  mustResolveThreads?: boolean;
  /** No commit of the stand-in is signed, so this blocks every merge. */
  mustBeSigned?: boolean;
}

export interface StatusRecord {
  id: number;
  author: User;
  context: string;
  state: StatusState;
  description: string | null;
  url: string | null;
  createdAt: number;
}

export interface PushRecord {
  id: number;
  branch: string;
  before: string;
  after: string;
  kind: 'push' | 'force_push' | 'branch_creation' | 'branch_deletion' | 'pr_merge';
  author: User;
  at: number;
}

export interface RepoEvents {
  push: [PushRecord];
  'pull-opened': [PullRecord];
  /** The head of an open pull request moved. */
  'pull-head': [PullRecord];
  comment: [CommentRecord];
  review: [ReviewRecord];
  'review-requested': [pull: PullRecord, login: string];
  /** The queued run that replaces the one that was rerun. */
  rerun: [CheckRunRecord];
  merge: [PullRecord];
}

export function isPull(item: IssueRecord): item is PullRecord {
  return 'head' in item;
}
