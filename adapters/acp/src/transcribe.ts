import { type Activity, jsonLines } from '@agent-loop/core';
import { commandOf, messageSchema, pathsOf, updatesIn } from './messages.ts';

const EDITS = ['edit', 'delete', 'move'];

export function transcribe(line: string): Activity[] {
  if (jsonLines(line, messageSchema).length === 0) return [{ kind: 'output', text: `${line}\n` }];
  return updatesIn(line).flatMap((update): Activity[] => {
    if (update.sessionUpdate === 'agent_message_chunk') return [{ kind: 'words', text: update.content.text }];
    if (update.sessionUpdate === 'usage_update') return [];
    if (EDITS.includes(update.kind ?? '')) {
      const paths = pathsOf(update);
      const isNamedInTitle = paths.length === 0 && update.sessionUpdate === 'tool_call' && !update.rawInput;
      return (isNamedInTitle ? [update.title ?? ''] : paths).map((text) => ({ kind: 'edit', text }));
    }
    // A call may be announced before its input is known. Then its title is only the tool's name.
    const command = commandOf(update) ?? (update.rawInput ? null : update.title);
    return update.kind === 'execute' && command ? [{ kind: 'command', text: command }] : [];
  });
}
