import { readFailure, type ToolFailure, type TurnOutcome, type TurnOutput } from '@agent-loop/core';
import { jsonLines } from '@agent-loop/core/internal';
import * as z from 'zod';

const LOGIN_FIX = 'start `claude` and type /login, or set ANTHROPIC_API_KEY';

const count = z.number().default(0);
const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean().default(false),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).default([]),
  total_cost_usd: z.number().nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    })
    .nullish(),
  permission_denials: z
    .array(z.object({ tool_input: z.object({ command: z.string().optional() }).optional() }))
    .default([]),
});
const eventSchema = z.discriminatedUnion('type', [
  resultSchema,
  z.object({ type: z.literal('system'), apiKeySource: z.string() }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number().nullish() }),
  }),
]);

type Event = z.infer<typeof eventSchema>;
type Result = z.infer<typeof resultSchema>;

export function outcome(output: TurnOutput): TurnOutcome {
  const events = jsonLines(output.stdout, eventSchema);
  // A background task makes it print a further result, with the running cost.
  const results = events.filter((event) => event.type === 'result');
  const result = results.at(-1);
  const hasApiKey = events.some((event) => event.type === 'system' && event.apiKeySource !== 'none');
  const dollars = result?.total_cost_usd ?? null;
  const counts = results.flatMap(({ usage }) => Object.values(usage ?? {}));
  return {
    failure: output.exitCode === 0 && !result?.is_error ? null : failureOf(output, events, result),
    spend: {
      dollars,
      tokens: counts.length > 0 ? counts.reduce((sum, tokens) => sum + tokens) : null,
      isEstimate: dollars !== null && !hasApiKey,
    },
    refusedCommands: results
      .flatMap((each) => each.permission_denials)
      .flatMap((denial) => denial.tool_input?.command ?? []),
  };
}

function failureOf(output: TurnOutput, events: Event[], result: Result | undefined): ToolFailure {
  const limit = events.findLast((event) => event.type === 'rate_limit_event')?.rate_limit_info;
  if (limit) return { kind: 'usage-limit', resetsAt: limit.resetsAt ? limit.resetsAt * 1000 : null };

  const plainLines = output.stdout.split('\n').filter((line) => !line.trimEnd().endsWith('}'));
  const words = result ? [result.result ?? '', ...result.errors] : [...plainLines, output.stderr];
  const status = result?.api_error_status ?? 0;
  if (status >= 500) return { kind: 'outage', detail: `the API answered ${status}` };
  if (status === 401) return { kind: 'login', fix: LOGIN_FIX };
  const failure = readFailure(words.join('\n'), output, LOGIN_FIX);
  return status === 429 && failure.kind !== 'usage-limit' ? { kind: 'usage-limit', resetsAt: null } : failure;
}
