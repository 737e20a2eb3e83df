import { type Activity, jsonLines } from '@agent-loop/core';
import * as z from 'zod';

const EDITING_TOOLS = ['write_file', 'replace'];

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_name: z.string(),
    parameters: z.object({ command: z.string().optional(), file_path: z.string().optional() }),
  }),
]);

export function transcribe(line: string): Activity[] {
  return jsonLines(line, eventSchema).flatMap((event): Activity[] => {
    if (event.type === 'message') return [{ kind: 'words', text: event.content }];
    const { command, file_path } = event.parameters;
    if (command) return [{ kind: 'command', text: command }];
    return file_path && EDITING_TOOLS.includes(event.tool_name) ? [{ kind: 'edit', text: file_path }] : [];
  });
}
