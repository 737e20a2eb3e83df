import {
  type Approvable,
  type ApprovalSubject,
  approvalPost,
  type Config,
  closedIssues,
  findApprovable,
  mayCheckOut,
  NEEDS_CONTAINMENT,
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
  const config = await requireConfig(context, session);
  const subject = { ...(await readThreads(session, number, config)), config };
  const pull = subject.snapshot?.pull;
  if (pull?.state === 'open' && !mayCheckOut(pull, config) && !config.contain)
    throw new UsageError(`#${number} is from a fork or an untrusted author, and ${NEEDS_CONTAINMENT}`);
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
  config: Config,
): Promise<Omit<ApprovalSubject, 'config'>> {
  const issue = await forge.issue(number);
  const [pull] =
    issue === null
      ? [{ number }]
      : (await forge.openPulls()).filter(
          (each) => mayCheckOut(each, config) && closedIssues(each.body, repo)[0] === number,
        );
  const snapshot = pull ? await forge.snapshot(pull.number) : null;
  if (issue === null && snapshot === null)
    throw new UsageError(`${repo} has no issue or pull request #${number}`);
  return { issue: issue ?? snapshot?.linkedIssue ?? null, snapshot };
}
