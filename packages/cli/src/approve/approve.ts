import {
  type ApprovalSubject,
  approvalPost,
  type Config,
  closedIssues,
  EXIT,
  type Forge,
  findApprovable,
  UsageError,
} from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { openSession, requireConfig } from '../session.ts';
import { confirm } from '../terminal/confirm.ts';
import { showUnbrokenInPipe } from '../terminal/layout.ts';

export async function approve(context: Context, number: number, flags: { repo?: string }): Promise<void> {
  const session = await openSession(context, flags);
  const { forge, repo } = session;
  const subject = await readSubject(forge, repo, number, await requireConfig(context, session));
  const approvable = findApprovable(subject);
  if (approvable === null)
    throw new UsageError(
      `nothing on #${number} waits for your approval: \`agent-loop status\` shows what does`,
    );

  const { text, effect } = approvable;
  showUnbrokenInPipe(
    text.split('\n').map((line) => ({ lead: '  ', text: line })),
    context,
  );
  if (
    context.stdin.isTTY &&
    context.stdout.isTTY &&
    !(await confirm(context, context.stdout, `This ${effect}. Approve?`))
  ) {
    context.exitCode = EXIT.workLeft;
    return context.print('Nothing was approved.');
  }
  const comments =
    approvable.number === subject.snapshot?.pull.number ? subject.snapshot.comments : subject.issue?.comments;
  await forge.apply({
    type: 'comment',
    number: approvable.number,
    body: approvalPost(approvable, comments?.at(-1)?.id ?? 0),
  });
  context.print(`#${approvable.number}: the operator ${effect}.`);
}

async function readSubject(
  forge: Forge,
  repo: string,
  number: number,
  config: Config,
): Promise<ApprovalSubject> {
  const issue = await forge.issue(number);
  const pulls =
    issue === null
      ? [{ number }]
      : (await forge.openPulls()).filter(
          ({ body, isFork }) => !isFork && closedIssues(body, repo)[0] === number,
        );
  const [pull] = pulls;
  const snapshot = pull ? await forge.snapshot(pull.number) : null;
  if (issue === null && snapshot === null)
    throw new UsageError(`${repo} has no issue or pull request #${number}`);
  return { issue: issue ?? snapshot?.linkedIssue ?? null, snapshot, config };
}
