import { AgentLoopError, EXIT, mayClear, readStatus, type Status } from '@agent-loop/core/internal';
import { type Context, isTerminal } from '../context.ts';
import { findRepositories, openRepository } from '../repositories.ts';
import type { Session } from '../session.ts';
import { type Line, layOut, show } from '../terminal/layout.ts';
import { readClone, readOnlooker, statusPorts } from './onlooker.ts';
import { statusLines } from './status-lines.ts';

const WATCH_INTERVAL_MS = 2000;
/** No list of changes shows a check that finishes, or time that passes. */
const FULL_READ_EVERY_MS = 30_000;
const CLEAR_SCREEN = '\x1b[H\x1b[J';

export async function showStatus(context: Context, session: Session, isJson: boolean): Promise<void> {
  print(context, await read(context, session), isJson);
}

/** On a terminal it redraws one screen. Elsewhere it prints again whenever the work has changed. */
export async function watchStatus(context: Context, session: Session, isJson: boolean): Promise<void> {
  const { clock, signal } = context;
  const isRedrawn = isTerminal(context) && !isJson;
  let readAt: number | null = null;
  let shown = '';
  for (; !signal.aborted; await clock.sleep(WATCH_INTERVAL_MS)) {
    try {
      const { isUnknown, numbers, defaultBranchMoved } = await session.forge.changes();
      const isDue = readAt === null || clock.now() - readAt >= FULL_READ_EVERY_MS;
      if (!isDue && !isUnknown && !defaultBranchMoved && numbers.length === 0) continue;
      const status = await read(context, session);
      const work = JSON.stringify({ ...status, takenAt: null, quota: null });
      if (isRedrawn) redraw(context, statusLines(status));
      else if (work !== shown) print(context, status, isJson);
      readAt = clock.now();
      shown = work;
    } catch (error) {
      if (signal.aborted) return;
      if (!mayClear(error)) throw error;
      // What was ready may no longer be, so it does not stay on the screen.
      const message = `${error.message}; trying again`;
      if (isRedrawn) redraw(context, [{ text: message, style: 'red' }]);
      else if (shown !== message)
        context.reporter.report({ level: 'warning', event: 'call-failed', message });
      readAt = null;
      shown = message;
    }
  }
}

function print(context: Context, status: Status, isJson: boolean): void {
  if (isJson) context.print(JSON.stringify(status));
  else show(statusLines(status), context);
}

function redraw(context: Context, lines: Line[]): void {
  const rows = layOut(lines, context);
  const room = (context.stdout.rows || rows.length + 1) - 1;
  const fitting = rows.length > room ? [...rows.slice(0, room - 1), '… `agent-loop status` shows all'] : rows;
  context.stdout.write(`${CLEAR_SCREEN}${fitting.join('\n')}\n`);
}

async function read(context: Context, session: Session): Promise<Status> {
  const ports = statusPorts(context, session);
  return readStatus(ports, await readOnlooker(context, session), await readClone(context, session));
}

/** One repository that cannot be read hides no other. */
export async function showEveryStatus(context: Context, isJson: boolean): Promise<void> {
  const repos: Status[] = [];
  const problems: { repo: string; problem: string }[] = [];
  for (const place of await findRepositories(context, [])) {
    try {
      repos.push(await read(context, await openRepository(context, place)));
    } catch (error) {
      if (!(error instanceof AgentLoopError)) throw error;
      problems.push({ repo: place.repo, problem: error.message });
      context.printError(`agent-loop: ${place.repo}: ${error.message}`);
      context.exitCode = EXIT.outsideCall;
    }
  }
  if (isJson) context.print(JSON.stringify({ repos, problems }));
  else if (repos.length > 0)
    show(repos.flatMap((status) => [{ text: '' }, ...statusLines(status)]).slice(1), context);
  else if (problems.length === 0) context.print('This machine has run in no repository yet.');
}
