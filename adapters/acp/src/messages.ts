// The parts of the protocol's messages that we read. An agent may send anything, and other kinds are passed over.
import { jsonLines } from '@agent-loop/core';
import * as z from 'zod';

const text = z.string().nullish().catch(null);
const placeSchema = z.object({ path: text });

export const toolCallSchema = z.object({
  toolCallId: z.string(),
  kind: text,
  title: text,
  locations: z.array(placeSchema).nullish().catch(null),
  content: z.array(placeSchema).nullish().catch(null),
  rawInput: z.record(z.string(), z.unknown()).nullish().catch(null),
});

const updateSchema = z.discriminatedUnion('sessionUpdate', [
  z.object({ sessionUpdate: z.literal('agent_message_chunk'), content: z.object({ text: z.string() }) }),
  toolCallSchema.extend({ sessionUpdate: z.enum(['tool_call', 'tool_call_update']), status: text }),
  z.object({
    sessionUpdate: z.literal('usage_update'),
    cost: z.object({ amount: z.number().nonnegative(), currency: z.string() }),
  }),
]);

export const errorSchema = z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() });

const id = z.union([z.string(), z.number()]);

/** A request, a notification, or the answer to a request. */
export const messageSchema = z.union([
  z.object({
    jsonrpc: z.literal('2.0'),
    id: id.optional(),
    method: z.string(),
    params: z.unknown().optional(),
  }),
  z.object({ jsonrpc: z.literal('2.0'), id, error: errorSchema }),
  z.object({ jsonrpc: z.literal('2.0'), id, result: z.json() }),
]);

export type ToolCall = z.infer<typeof toolCallSchema>;
export type Update = z.infer<typeof updateSchema>;

const notificationSchema = z.object({
  method: z.literal('session/update'),
  params: z.object({ update: updateSchema }),
});

export function updatesIn(output: string): Update[] {
  return jsonLines(output, notificationSchema).map(({ params }) => params.update);
}

/** The shell line of a call, where its input has one. */
export function commandOf({ rawInput }: ToolCall): string | null {
  const command = rawInput?.command ?? rawInput?.cmd;
  if (!Array.isArray(command)) return typeof command === 'string' ? command : null;
  const [program, flag, line] = command.map(String);
  const isShell = /^(?:\/(?:usr\/)?bin\/)?(?:ba|z)?sh$/.test(program ?? '') && /^-l?c$/.test(flag ?? '');
  return isShell && line !== undefined ? line : command.join(' ');
}

export function pathsOf({ locations, content, rawInput }: ToolCall): string[] {
  const named = Object.entries(rawInput ?? {}).filter(([key]) =>
    /^(?:file_?|absolute_)?(?:path|name)$/i.test(key),
  );
  const paths = [
    ...[locations ?? [], content ?? []].flat().map(({ path }) => path),
    ...named.map(([, path]) => path),
  ];
  return [...new Set(paths.filter((path) => typeof path === 'string'))];
}
