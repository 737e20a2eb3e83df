// What a forge says, in our own types. Every time is epoch milliseconds by the forge's clock.
import * as z from 'zod';

/** Null stands for a deleted account. A bot's login ends in `[bot]`. */
const authorSchema = z.object({ login: z.string(), isBot: z.boolean(), association: z.string() }).nullable();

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
});

const issueSchema = itemSchema.extend({
  state: z.enum(['open', 'closed']),
  wasReopened: z.boolean(),
  milestone: z.string().nullable(),
  /** False only when the forge says that no "blocked by" link is open. */
  mayHaveBlockers: z.boolean(),
});

const pullSchema = itemSchema.extend({
  state: z.enum(['open', 'closed', 'merged']),
  isDraft: z.boolean(),
  isFork: z.boolean(),
  head: z.string(),
  branch: z.string(),
  /** The name of the branch that it merges into. */
  base: z.string(),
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
});

export type Author = z.infer<typeof authorSchema>;
export type Comment = z.infer<typeof commentSchema>;
export type Review = z.infer<typeof reviewSchema>;
export type InlineComment = z.infer<typeof inlineCommentSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Issue = z.infer<typeof issueSchema>;
export type Pull = z.infer<typeof pullSchema>;
export type IssueSnapshot = z.infer<typeof issueSnapshotSchema>;
/** Everything that a decision about one pull request rests on. */
export type PullSnapshot = z.infer<typeof pullSnapshotSchema>;
