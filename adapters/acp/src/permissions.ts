import type { Dialogue, TurnRequest } from '@agent-loop/core';
import { commandOf, pathsOf, type ToolCall } from './messages.ts';

/** What an agent asked for and may not do; null when it may. What cannot be read is refused. */
export function refusalOf(
  call: ToolCall,
  turn: TurnRequest,
  { mayRun }: Pick<Dialogue, 'mayRun'>,
): string | null {
  if ((turn.isContained && !turn.withoutShell) || call.kind === 'think') return null;
  const title = call.title ?? 'a tool with no name';
  const command = commandOf(call) ?? (call.kind === 'execute' ? title : null);
  if (command !== null) return !turn.withoutShell && mayRun(command) ? null : command;

  const paths = pathsOf(call);
  if (call.kind === 'fetch' || paths.length === 0) return title;
  const outside = paths.find((path) => !isInside(path, turn));
  return outside === undefined ? null : `${call.kind ?? 'use'} ${outside}`;
}

function isInside(path: string, { workdir, turnFolder }: TurnRequest): boolean {
  const whole = path.startsWith('/') ? path : `${workdir}/${path}`;
  const folder = [workdir, turnFolder].find((each) => `${whole}/`.startsWith(`${each}/`));
  if (folder === undefined || path.startsWith('~')) return false;
  return !whole
    .slice(folder.length)
    .split('/')
    .some((name) => name === '..' || name.toLowerCase() === '.git');
}
