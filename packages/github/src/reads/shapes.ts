// GitHub's JSON as our own types. Each schema asks only for the fields that we use.

import type { Author, Comment, InlineComment, Issue, Pull, Review } from '@agent-loop/core/internal';
import { optionalNumber, optionalString, optionalTime, text, time } from '@agent-loop/rest';
import * as z from 'zod';

const authored = z.object({
  user: z.object({ login: z.string(), type: text }).nullish(),
  author_association: text,
  body: text,
});

function authorOf({ user, author_association }: z.infer<typeof authored>): Author {
  if (!user || user.login === 'ghost') return null;
  const hasSuffix = user.login.endsWith('[bot]');
  const isBot = hasSuffix || user.type === 'Bot';
  const login = isBot && !hasSuffix ? `${user.login}[bot]` : user.login;
  return { login, isBot, association: author_association || 'NONE' };
}

const rawComment = authored.extend({ id: z.number(), created_at: time, updated_at: optionalTime });

function commentOf(raw: z.infer<typeof rawComment>): Comment {
  const updatedAt = raw.updated_at ?? raw.created_at;
  return { id: raw.id, author: authorOf(raw), body: raw.body, createdAt: raw.created_at, updatedAt };
}

export const commentShape = rawComment.transform(commentOf);

/** A comment from a list that spans the repository, with the number of its issue or pull request. */
export const placedCommentShape = rawComment
  .extend({ issue_url: text, pull_request_url: text })
  .transform((raw) => {
    const digits = /\/(\d+)$/.exec(raw.pull_request_url || raw.issue_url)?.[1];
    return { ...commentOf(raw), number: digits === undefined ? null : Number(digits) };
  });

export const inlineCommentShape = rawComment
  .extend({
    path: text,
    line: optionalNumber,
    original_line: optionalNumber,
    start_line: optionalNumber,
    original_start_line: optionalNumber,
    side: text,
    commit_id: optionalString,
    original_commit_id: optionalString,
    in_reply_to_id: optionalNumber,
    pull_request_review_id: optionalNumber,
  })
  .transform(
    (raw): InlineComment => ({
      ...commentOf(raw),
      path: raw.path,
      line: raw.line ?? raw.original_line,
      startLine: raw.line === null ? raw.original_start_line : raw.start_line,
      side: raw.side === 'LEFT' ? 'old' : 'new',
      isOutdated: raw.line === null && raw.original_line !== null,
      // `commit_id` follows the head for as long as the line is unchanged.
      commit: raw.original_commit_id ?? raw.commit_id,
      inReplyTo: raw.in_reply_to_id,
      reviewId: raw.pull_request_review_id,
    }),
  );

const reviewState = z.enum(['APPROVED', 'CHANGES_REQUESTED', 'COMMENTED', 'DISMISSED']).catch('COMMENTED');

/** `sent` is null for a draft. */
export const reviewShape = authored
  .extend({
    id: z.number(),
    state: z.string().toUpperCase(),
    commit_id: optionalString,
    submitted_at: time.nullish(),
  })
  .transform((raw): { id: number; sent: Review | null } => {
    const { id, body, commit_id: commit, submitted_at: submittedAt } = raw;
    if (raw.state === 'PENDING' || typeof submittedAt !== 'number') return { id, sent: null };
    return {
      id,
      sent: { id, author: authorOf(raw), body, state: reviewState.parse(raw.state), commit, submittedAt },
    };
  });

export const labelShape = z.union([z.object({ name: z.string() }).transform(({ name }) => name), z.string()]);

const rawItem = authored.extend({
  number: z.number(),
  title: text,
  state: z.string().toLowerCase(),
  labels: z.array(labelShape).default([]),
  locked: z.boolean().catch(false),
  html_url: text,
  created_at: time,
  updated_at: optionalTime,
});

function itemOf(
  raw: z.infer<typeof rawItem>,
): Pick<Issue & Pull, Exclude<keyof Issue & keyof Pull, 'state'>> {
  const { number, title, body, labels, html_url: url, created_at: createdAt } = raw;
  return {
    number,
    title,
    body,
    author: authorOf(raw),
    labels,
    url,
    createdAt,
    updatedAt: raw.updated_at ?? createdAt,
    isLocked: raw.locked,
  };
}

/** GitHub lists pull requests among the issues. */
export const issueShape = rawItem
  .extend({
    state_reason: text,
    comments: optionalNumber,
    milestone: z.object({ title: z.string() }).nullish(),
    pull_request: z.object({}).nullish(),
    assignees: z.array(z.object({ login: z.string() })).nullish(),
    sub_issues_summary: z.object({ total: z.number(), completed: z.number() }).nullish(),
    issue_dependencies_summary: z.object({ blocked_by: optionalNumber }).nullish(),
  })
  .transform((raw): { issue: Issue; isPull: boolean } => ({
    isPull: Boolean(raw.pull_request),
    issue: {
      ...itemOf(raw),
      state: raw.state === 'open' ? 'open' : 'closed',
      wasReopened: raw.state_reason === 'reopened',
      milestone: raw.milestone?.title ?? null,
      mayHaveBlockers: raw.issue_dependencies_summary?.blocked_by !== 0,
      commentCount: raw.comments ?? undefined,
      assignees: (raw.assignees ?? []).map(({ login }) => login),
      openSubIssues: (raw.sub_issues_summary?.total ?? 0) - (raw.sub_issues_summary?.completed ?? 0),
    },
  }));

export interface PullReading {
  pull: Pull;
  /** Null once a fork has been deleted. */
  headRepo: string | null;
  /** The rest is absent from lists. */
  mergeable: boolean | null;
  mergeState: string;
  inlineCommentCount: number | null;
}

const repoName = z
  .object({ full_name: z.string() })
  .nullish()
  .transform((repo) => repo?.full_name ?? null);

/** `repo` stands in for a base that names no repository. A base's own name is right after a rename too. */
export function pullShapeFor(repo: string): z.ZodType<PullReading> {
  return rawItem
    .extend({
      draft: z.boolean().nullish(),
      merged: z.boolean().nullish(),
      merged_at: optionalString,
      closed_at: optionalTime,
      mergeable: z.boolean().nullable().default(null),
      mergeable_state: text,
      review_comments: optionalNumber,
      head: z.object({ sha: z.string(), ref: z.string(), repo: repoName }),
      base: z.object({ ref: z.string(), repo: repoName }),
    })
    .transform((raw) => {
      const endState = raw.merged || raw.merged_at ? 'merged' : 'closed';
      const pull: Pull = {
        ...itemOf(raw),
        state: raw.state === 'open' ? 'open' : endState,
        isDraft: raw.draft ?? false,
        isFork: raw.head.repo?.toLowerCase() !== (raw.base.repo ?? repo).toLowerCase(),
        head: raw.head.sha,
        branch: raw.head.ref,
        base: raw.base.ref,
        ...(raw.state !== 'open' && raw.closed_at !== null && { closedAt: raw.closed_at }),
      };
      return {
        pull,
        headRepo: raw.head.repo,
        mergeable: raw.mergeable_state === 'dirty' ? false : raw.mergeable,
        mergeState: raw.mergeable_state,
        inlineCommentCount: raw.review_comments,
      };
    });
}
