// What a forge says, in our own types. Every time is epoch milliseconds by the forge's clock.
// An optional field is absent where a forge does not offer it, and null where it could not be read.
import * as z from 'zod';

/** Null stands for a deleted account. A bot's login ends in `[bot]`. */
const authorSchema = z
  .object({
    login: z.string(),
    isBot: z.boolean(),
    /** Somebody with write access is a `MEMBER` even where the forge hides their membership. */
    association: z.string(),
    /** Whether they have write access. Looked up for the author of a review that requests changes. */
    canWrite: z.boolean().nullable().optional(),
  })
  .nullable();

const commentSchema = z.object({
  id: z.number(),
  author: authorSchema,
  body: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
});

/** Unsent drafts and their inline comments are never part of a snapshot. */
const reviewSchema = z.object({
  id: z.number(),
  author: authorSchema,
  body: z.string(),
  state: z.enum(['APPROVED', 'CHANGES_REQUESTED', 'COMMENTED', 'DISMISSED']),
  commit: z.string().nullable(),
  submittedAt: z.number(),
});

const inlineCommentSchema = commentSchema.extend({
  path: z.string(),
  /** The current line, else the original one. */
  line: z.number().nullable(),
  startLine: z.number().nullable(),
  side: z.enum(['old', 'new']),
  /** True when the lines that it was written on have changed since. */
  isOutdated: z.boolean().optional(),
  /** The commit that the comment was written on. */
  commit: z.string().nullable(),
  /** The first comment of its thread; null when this is the first. */
  inReplyTo: z.number().nullable(),
  reviewId: z.number().nullable(),
});

/** One run of a check, or one commit status. Superseded runs are listed too. */
const checkSchema = z.object({
  source: z.enum(['run', 'status']),
  /** Rises with time within one source. */
  id: z.number(),
  /** These three are empty where the forge has none. */
  app: z.string(),
  workflow: z.string(),
  event: z.string(),
  name: z.string(),
  state: z.enum(['pending', 'passed', 'skipped', 'failed']),
  /** The forge's own word for the state, in upper case: `FAILURE`, `NEUTRAL`, `IN_PROGRESS`. */
  detail: z.string(),
  summary: z.string(),
  url: z.string(),
  startedAt: z.number().nullable(),
  completedAt: z.number().nullable(),
  /** Set when it is not the project's CI: a job that the forge runs by itself, or agent-loop's own workflow. */
  notCi: z.enum(['forge', 'own']).optional(),
  /**
   * Set on a failed check of which no step ran, so that no change to the code can be blamed. `approval`: it
   * waits for a person to let it start. `summary` has the forge's words, if it gave any.
   */
  neverStarted: z.enum(['approval', 'other']).optional(),
});

/** What the base branch asks of a pull request: every rule that the token may read, taken together. */
const branchRulesSchema = z.object({
  /** Names of checks. */
  requiredChecks: z.array(z.string()),
  mustBeUpToDate: z.boolean(),
  /** How many people must approve. A code owner's review counts as at least one. */
  requiredApprovals: z.number(),
  mustResolveThreads: z.boolean(),
  /** True when the branch has more rules, which the token may not read. */
  isPartial: z.boolean(),
});

const itemSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string(),
  author: authorSchema,
  labels: z.array(z.string()),
  url: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
  /** A locked conversation may refuse our posts. */
  isLocked: z.boolean().optional(),
});

const issueSchema = itemSchema.extend({
  state: z.enum(['open', 'closed']),
  wasReopened: z.boolean(),
  milestone: z.string().nullable(),
  /** False only when the forge says that no "blocked by" link is open. */
  mayHaveBlockers: z.boolean(),
  commentCount: z.number().optional(),
  /** Logins. */
  assignees: z.array(z.string()).optional(),
  /** How many of its sub-issues are open. */
  openSubIssues: z.number().optional(),
});

const pullSchema = itemSchema.extend({
  state: z.enum(['open', 'closed', 'merged']),
  isDraft: z.boolean(),
  isFork: z.boolean(),
  head: z.string(),
  branch: z.string(),
  /** The name of the branch that it merges into. */
  base: z.string(),
  /** When it was merged or closed. */
  closedAt: z.number().optional(),
});

const issueSnapshotSchema = z.object({ issue: issueSchema, comments: z.array(commentSchema) });

export const pullSnapshotSchema = z.object({
  /** `owner/repo`. */
  repo: z.string(),
  takenAt: z.number(),
  pull: pullSchema,
  /** Null while the forge is still working it out. */
  mergeable: z.boolean().nullable(),
  /** Where the branch's ref points, which `pull.head` can lag. Null for a fork or a missing ref. */
  branchHead: z.string().nullable(),
  /** When the head was pushed, if the forge says. */
  headArrivedAt: z.number().nullable(),
  /** Each list is whole and in id order. */
  comments: z.array(commentSchema),
  reviews: z.array(reviewSchema),
  inlineComments: z.array(inlineCommentSchema),
  /** Null when they could not all be read. */
  checks: z.array(checkSchema).nullable(),
  /** The checks of the head before this one; empty when there was none. */
  previousChecks: z.array(checkSchema),
  /** False only when the repository is known to have no CI workflows. */
  hasWorkflows: z.boolean(),
  /** The first issue that the body closes; null when it names none that exists. */
  linkedIssue: issueSnapshotSchema.nullable(),
  /** The forge's own verdict on a merge. `blocked` can hide `behind`. Absent while it has none. */
  mergeState: z.enum(['clear', 'behind', 'blocked']).optional(),
  /** Absent when the base has no rules. */
  branchRules: branchRulesSchema.nullable().optional(),
  /** How many commits of the base the head lacks. A forge reads it only where it must be up to date. */
  behindBy: z.number().nullable().optional(),
  /** The tip of the base. No forge reads it: `withBase` adds it, and `behindBy`, where they matter. */
  baseHead: z.string().optional(),
  /** The id of the first comment of each unresolved thread. Read only where they may hold up a merge. */
  unresolvedThreads: z.array(z.number()).nullable().optional(),
  /** Whether the forge still wants an approving review. Read only when `mergeState` is `blocked`. */
  needsApproval: z.boolean().nullable().optional(),
});

export type Author = z.infer<typeof authorSchema>;
export type Comment = z.infer<typeof commentSchema>;
export type Review = z.infer<typeof reviewSchema>;
export type InlineComment = z.infer<typeof inlineCommentSchema>;
export type Check = z.infer<typeof checkSchema>;
export type BranchRules = z.infer<typeof branchRulesSchema>;
export type Issue = z.infer<typeof issueSchema>;
export type Pull = z.infer<typeof pullSchema>;
export type IssueSnapshot = z.infer<typeof issueSnapshotSchema>;
/** Everything that a decision about one pull request rests on. */
export type PullSnapshot = z.infer<typeof pullSnapshotSchema>;
