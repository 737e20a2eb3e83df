// Gitea's JSON as our own types. Each schema asks only for the fields that we use.
import type { Author, Comment, Issue, Pull } from '@agent-loop/core/internal';
import { optionalTime, text, time } from '@agent-loop/rest';
import * as z from 'zod';

const ACTIONS_USER_ID = -2;

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export const loginShape = z.object({ login: z.string() }).transform(({ login }) => login);
export const labelShape = z.object({ id: z.number(), name: z.string() });

export const authored = z.object({
  user: z.object({ id: z.number(), login: z.string() }).nullish(),
  original_author: text,
  body: text,
});

/** Nobody has any standing yet: `vouchFor` adds it. */
export function authorOf({ user, original_author }: z.infer<typeof authored>): Author {
  // What was imported from another forge is filed under whoever ran the import.
  if (!user || original_author !== '') return null;
  if (user.id === ACTIONS_USER_ID) return { login: `${user.login}[bot]`, isBot: true, association: 'NONE' };
  return user.id > 0 ? { login: user.login, isBot: false, association: 'NONE' } : null;
}

export const rawComment = authored.extend({ id: z.number(), created_at: time, updated_at: optionalTime });

export function commentOf(raw: z.infer<typeof rawComment>): Comment {
  const { id, body, created_at: createdAt } = raw;
  return { id, body, createdAt, author: authorOf(raw), updatedAt: raw.updated_at ?? createdAt };
}

export const commentShape = rawComment.transform(commentOf);

const rawItem = authored.extend({
  number: z.number(),
  title: text,
  state: z.enum(['open', 'closed']),
  labels: listOf(labelShape),
  html_url: text,
  is_locked: z.boolean().catch(false),
  created_at: time,
  updated_at: time,
});

function itemOf(raw: z.infer<typeof rawItem>): Pick<Issue, keyof Issue & keyof Pull> {
  return {
    number: raw.number,
    title: raw.title,
    state: raw.state,
    body: raw.body,
    author: authorOf(raw),
    labels: [...new Set(raw.labels.map(({ name }) => name))],
    url: raw.html_url,
    isLocked: raw.is_locked,
    createdAt: raw.created_at,
    updatedAt: raw.updated_at,
  };
}

export interface IssueReading {
  issue: Issue;
  isPull: boolean;
}

/** An issue shows neither its dependencies nor that it was reopened. */
export const issueShape = rawItem
  .extend({
    comments: z.number().catch(0),
    assignees: listOf(loginShape),
    milestone: z.object({ title: z.string() }).nullish(),
    pull_request: z.object({}).nullish(),
  })
  .transform(
    (raw): IssueReading => ({
      isPull: Boolean(raw.pull_request),
      issue: {
        ...itemOf(raw),
        assignees: raw.assignees,
        commentCount: raw.comments,
        milestone: raw.milestone?.title ?? null,
        wasReopened: false,
        mayHaveBlockers: true,
      },
    }),
  );

export interface PullReading {
  pull: Pull;
  /** Gitea's flag, which is also false for a draft and while it checks. */
  isMergeable: boolean;
  baseHead: string;
  /** When the server last took in a push to any branch. */
  lastPushAt: number | null;
  openPullCount: number;
}

/** `label` is the branch's name. `ref` becomes `refs/pull/N/head` once the branch is gone. */
const endShape = z.object({ label: z.string(), sha: z.string(), repo_id: z.number() });
const activityShape = z.object({ updated_at: optionalTime, open_pr_counter: z.number().catch(0) });

export const pullShape = rawItem
  .extend({
    draft: z.boolean(),
    merged: z.boolean(),
    closed_at: optionalTime,
    mergeable: z.boolean(),
    head: endShape,
    base: endShape.extend({ repo: activityShape.nullish() }),
  })
  .transform(
    ({ head, base, ...raw }): PullReading => ({
      pull: {
        ...itemOf(raw),
        state: raw.merged ? 'merged' : raw.state,
        isDraft: raw.draft,
        // One that was opened by pushing to `refs/for/` has no branch that we could push to.
        isFork: head.repo_id !== base.repo_id || head.label === '',
        head: head.sha,
        branch: head.label,
        base: base.label,
        ...(raw.state === 'closed' && raw.closed_at !== null && { closedAt: raw.closed_at }),
      },
      isMergeable: raw.mergeable,
      baseHead: base.sha,
      lastPushAt: base.repo?.updated_at ?? null,
      openPullCount: base.repo?.open_pr_counter ?? 0,
    }),
  );
