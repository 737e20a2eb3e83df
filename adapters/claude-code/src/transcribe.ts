import { type Activity, jsonLines } from '@agent-loop/core';
import * as z from 'zod';

const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write'];

const partSchema = z.object({
  text: z.string().optional(),
  name: z.string().default(''),
  input: z.object({ command: z.string().optional(), file_path: z.string().optional() }).optional(),
});
const eventSchema = z.object({
  type: z.literal('assistant'),
  message: z.object({ content: z.array(partSchema) }),
});

export function transcribe(line: string): Activity[] {
  const parts = jsonLines(line, eventSchema).flatMap(({ message }) => message.content);
  return parts.flatMap(({ text, name, input }): Activity[] => {
    if (text) return [{ kind: 'words', text: `${text}\n` }];
    if (input?.command) return [{ kind: 'command', text: input.command }];
    return input?.file_path && EDITING_TOOLS.includes(name) ? [{ kind: 'edit', text: input.file_path }] : [];
  });
}
