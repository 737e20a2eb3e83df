import {
  type Approvable,
  type ApprovalSubject,
  approvalPost,
  closedIssues,
  findApprovable,
  UsageError,
} from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { requireConfig, type Session } from '../session.ts';

export interface Waiting extends Approvable {
  /** Posts the approval of exactly this text. */
  approve(): Promise<void>;
}

/** What waits for the operator on an issue, a pull request, or the issue's open pull request. */
export async function findWaiting(
  context: Context,
  session: Session,
  number: number,
): Promise<Waiting | null> {
  const subject = { ...(await readThreads(session, number)), config: await requireConfig(context, session) };
  const approvable = findApprovable(subject);
  if (approvable === null) return null;
  const thread = approvable.number === subject.snapshot?.pull.number ? subject.snapshot : subject.issue;
  const body = approvalPost(approvable, thread?.comments.at(-1)?.id ?? 0);
  return {
    ...approvable,
    approve: async () =>
      void (await session.forge.apply({ type: 'comment', number: approvable.number, body })),
  };
}

async function readThreads(
  { forge, repo }: Session,
  number: number,
): Promise<Omit<ApprovalSubject, 'config'>> {
  const issue = await forge.issue(number);
  const [pull] =
    issue === null
      ? [{ number }]
      : (await forge.openPulls()).filter(
          ({ body, isFork }) => !isFork && closedIssues(body, repo)[0] === number,
        );
  const snapshot = pull ? await forge.snapshot(pull.number) : null;
  if (issue === null && snapshot === null)
    throw new UsageError(`${repo} has no issue or pull request #${number}`);
  return { issue: issue ?? snapshot?.linkedIssue ?? null, snapshot };
}
