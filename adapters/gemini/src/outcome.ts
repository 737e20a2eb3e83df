import {
  jsonLines,
  readFailure,
  type ToolFailure,
  type TurnOutcome,
  type TurnOutput,
} from '@agent-loop/core';
import * as z from 'zod';

const LOGIN_FIX = 'set GEMINI_API_KEY; Gemini CLI no longer takes a personal Google login';

/** It exits with 41 when no login is set up, and after an API error with the HTTP status modulo 256. */
const LOGIN_EXITS = [41, 401 % 256];
const LIMIT_EXIT = 429 % 256;
const OUTAGE_EXITS = [500, 502, 503, 504].map((status) => status % 256);

const errorSchema = z.object({ type: z.string().optional(), message: z.string() });
const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    parameters: z.object({ command: z.string() }),
  }),
  z.object({ type: z.literal('tool_result'), tool_id: z.string(), error: errorSchema }),
  z.object({
    type: z.literal('result'),
    error: errorSchema.optional(),
    stats: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  }),
]);

export function outcome(output: TurnOutput): TurnOutcome {
  const events = jsonLines(output.stdout, eventSchema);
  const result = events.findLast((event) => event.type === 'result');
  const refusedIds = events
    .filter((event) => event.type === 'tool_result')
    .filter(({ error }) => /policy|denied|blocked/i.test(`${error.type} ${error.message}`))
    .map((event) => event.tool_id);
  const tokens = result?.stats ? result.stats.input_tokens + result.stats.output_tokens : null;
  const hasFailed = output.exitCode !== 0 || result?.error !== undefined;
  return {
    failure: hasFailed ? failureOf(output, result?.error?.message ?? output.stderr) : null,
    spend: { dollars: null, tokens, isEstimate: false },
    refusedCommands: events
      .filter((event) => event.type === 'tool_use')
      .filter((event) => refusedIds.includes(event.tool_id))
      .map((event) => event.parameters.command),
  };
}

function failureOf(output: TurnOutput, words: string): ToolFailure {
  const failure = readFailure(words, output, LOGIN_FIX);
  const exitCode = output.exitCode ?? 0;
  if (LOGIN_EXITS.includes(exitCode) || words.includes('IneligibleTierError'))
    return { kind: 'login', fix: LOGIN_FIX };
  if (failure.kind !== 'error') return failure;
  if (exitCode === LIMIT_EXIT) return { kind: 'usage-limit', resetsAt: null };
  return OUTAGE_EXITS.includes(exitCode) ? { kind: 'outage', detail: failure.detail } : failure;
}
