import { EXIT, UsageError } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import { openSession } from '../session.ts';
import { confirm } from '../terminal/confirm.ts';
import { showUnbrokenInPipe } from '../terminal/layout.ts';
import { findWaiting } from './waiting.ts';

export async function approve(
  context: Context,
  number: number,
  commit: string | undefined,
  flags: { repo?: string },
): Promise<void> {
  const waiting = await findWaiting(context, await openSession(context, flags), number);
  if (waiting === null)
    throw new UsageError(
      `nothing on #${number} waits for your approval: \`agent-loop status\` shows what does`,
    );
  const { text, effect, head } = waiting;
  if (commit !== undefined && !head?.startsWith(commit))
    throw new UsageError(
      `what waits on #${number} is ${head ?? 'no commit'}, and not ${commit}: nothing was approved`,
    );
  showUnbrokenInPipe(
    text.split('\n').map((line) => ({ lead: '  ', text: line })),
    context,
  );
  const isAsked = context.stdin.isTTY && context.stdout.isTTY;
  if (isAsked && !(await confirm(context, context.stdout, `This ${effect}. Approve?`))) {
    context.exitCode = EXIT.workLeft;
    return context.print('Nothing was approved.');
  }
  await waiting.approve();
  context.print(`#${waiting.number}: the operator ${effect}.`);
}
