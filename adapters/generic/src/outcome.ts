import {
  jsonLines,
  readFailure,
  type ToolFailure,
  type TurnOutcome,
  type TurnOutput,
} from '@agent-loop/core';
import * as z from 'zod';

const LOGIN_FIX = 'run `codex login`';

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ status: z.literal('declined'), command: z.string() }),
  }),
]);

export function outcome(output: TurnOutput): TurnOutcome {
  const events = jsonLines(output.stdout, eventSchema);
  const usage = events.findLast((event) => event.type === 'turn.completed')?.usage;
  const error = events.findLast((event) => event.type === 'turn.failed')?.error;
  const hasFailed = output.exitCode !== 0 || error !== undefined;
  return {
    failure: hasFailed ? failureOf(error?.message ?? output.stderr, output) : null,
    spend: {
      dollars: null,
      tokens: usage ? usage.input_tokens + usage.output_tokens : null,
      isEstimate: false,
    },
    refusedCommands: events
      .filter((event) => event.type === 'item.completed')
      .map(({ item }) => item.command),
  };
}

/** It rewords the API's `insufficient_quota`, which no wait will cure, so that it reads as a limit. */
function failureOf(words: string, output: TurnOutput): ToolFailure {
  return readFailure(words.replace(/^Quota exceeded/, 'insufficient_quota'), output, LOGIN_FIX);
}
