import {
  jsonLines,
  readFailure,
  type ToolFailure,
  type TurnOutcome,
  type TurnOutput,
} from '@agent-loop/core';
import * as z from 'zod';

const LOGIN_FIX = 'start `claude` and type /login, or set ANTHROPIC_API_KEY';

const ACCOUNT_FAULTS: [RegExp, string][] = [
  [
    /model_not_found|issue with the selected model/i,
    'this account has no such model; use another, or correct `models`',
  ],
  [
    /disabled organization|organization has been disabled/i,
    'its organization is disabled; use another account',
  ],
  [/apiKeyHelper script is failing/i, 'its apiKeyHelper script fails; mend that'],
];

const count = z.number().default(0);
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
const denialSchema = z.object({
  tool_name: z.string().default('a tool'),
  tool_input: z.object({ command: z.string().optional(), file_path: z.string().optional() }).default({}),
});
const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean().default(false),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).default([]),
  total_cost_usd: z.number().nullish(),
  usage: usageSchema.nullish(),
  permission_denials: z.array(denialSchema).default([]),
});
const eventSchema = z.discriminatedUnion('type', [
  resultSchema,
  z.object({
    type: z.literal('assistant'),
    error: z.string().nullish(),
    message: z.object({ id: z.string(), usage: usageSchema.nullish() }),
  }),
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
  // A turn that was ended has no result. Each part of a reply repeats that reply's usage.
  const replies = events.flatMap((event) => (event.type === 'assistant' ? event.message : []));
  const paidFor = result ? results : [...new Map(replies.map((reply) => [reply.id, reply])).values()];
  const counts = paidFor.flatMap(({ usage }) => Object.values(usage ?? {}));
  return {
    failure: output.exitCode === 0 && !result?.is_error ? null : failureOf(output, events, result),
    spend: {
      dollars,
      tokens: counts.length > 0 ? counts.reduce((sum, tokens) => sum + tokens) : null,
      isEstimate: dollars !== null && !hasApiKey,
    },
    refusedCommands: results
      .flatMap((each) => each.permission_denials)
      .map(
        ({ tool_name, tool_input }) =>
          tool_input.command ?? `${tool_name} ${tool_input.file_path ?? ''}`.trim(),
      ),
  };
}

function failureOf(output: TurnOutput, events: Event[], result: Result | undefined): ToolFailure {
  const limit = events.findLast((event) => event.type === 'rate_limit_event')?.rate_limit_info;
  if (limit) return { kind: 'usage-limit', resetsAt: limit.resetsAt ? limit.resetsAt * 1000 : null };

  const plainLines = output.stdout.split('\n').filter((line) => !line.trimEnd().endsWith('}'));
  const words = result ? [result.result ?? '', ...result.errors] : [...plainLines, output.stderr];
  const status = result?.api_error_status ?? 0;
  if (status >= 500) return { kind: 'outage', detail: `the API answered ${status}` };
  const cause = events.findLast((event) => event.type === 'assistant')?.error;
  const fix = ACCOUNT_FAULTS.find(([pattern]) => pattern.test([cause, ...words].join('\n')))?.[1];
  if (fix) return { kind: 'login', fix };
  if (status === 401 || cause === 'authentication_failed') return { kind: 'login', fix: LOGIN_FIX };
  const failure = readFailure(words.join('\n'), output, LOGIN_FIX);
  if (status !== 429 && cause !== 'rate_limit') return failure;
  // A plan's limit has an event of its own, so this one is the API's, which counts by the minute.
  const resetsAt = failure.kind === 'usage-limit' ? failure.resetsAt : null;
  return { kind: 'usage-limit', resetsAt: resetsAt ?? output.now + 60_000 };
}
