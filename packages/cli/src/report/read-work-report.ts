import { type Config, readReport, type WorkReport } from '@agent-loop/core/internal';
import { listTranscripts } from '@agent-loop/runtime';
import type { Context } from '../context.ts';
import type { Session } from '../session.ts';

export async function readWorkReport(
  context: Context,
  session: Session,
  config: Config,
  spanMs: number,
): Promise<WorkReport> {
  const { forge, repo } = session;
  const now = forge.now();
  const period = { since: now - spanMs, now, utcOffsetMinutes: -new Date(now).getTimezoneOffset() };
  const launched = (await listTranscripts(context.home)).filter(({ loop }) =>
    loop.includes(repo.toLowerCase()),
  );
  return readReport(forge, { repo, config, launched }, period);
}
