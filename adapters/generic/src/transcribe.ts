import { type Activity, jsonLines } from '@agent-loop/core';
import * as z from 'zod';

const eventSchema = z.union([
  z.object({
    type: z.literal('item.started'),
    item: z.object({ type: z.literal('command_execution'), command: z.string() }),
  }),
  z.object({
    type: z.literal('item.completed'),
    item: z.discriminatedUnion('type', [
      z.object({ type: z.literal('agent_message'), text: z.string() }),
      z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
    ]),
  }),
]);

export function transcribe(line: string): Activity[] {
  return jsonLines(line, eventSchema).flatMap(({ item }): Activity[] => {
    if (item.type === 'agent_message') return [{ kind: 'words', text: `${item.text}\n` }];
    if (item.type === 'command_execution') return [{ kind: 'command', text: item.command }];
    return item.changes.map(({ path }) => ({ kind: 'edit', text: path }));
  });
}
