import {
  jsonLines,
  readFailure,
  type ToolFailure,
  type TurnOutcome,
  type TurnOutput,
} from '@agent-loop/core';
import * as z from 'zod';
import { errorSchema, messageSchema, type Update, updatesIn } from './messages.ts';

const LOGIN_FIX = "sign in with the agent's own command, or set its key";
const LOGIN_NEEDED = -32000;
/** A provider's refusal is a line or two. More than this is the agent's own talk. */
const MAX_REFUSAL_LENGTH = 400;

const count = z.number().nonnegative();
const answerSchema = z.union([
  z.object({ error: errorSchema }),
  z.object({
    result: z.object({
      stopReason: z.string(),
      usage: z
        .object({
          totalTokens: count.optional(),
          inputTokens: count.default(0),
          outputTokens: count.default(0),
        })
        .nullish()
        .catch(null),
    }),
  }),
]);

export function outcome(output: TurnOutput): TurnOutcome {
  const updates = updatesIn(output.stdout);
  const answers = jsonLines(output.stdout, answerSchema);
  const answer = answers.at(-1);
  const counts = answers
    .flatMap((each) => ('result' in each && each.result.usage) || [])
    .map((usage) => usage.totalTokens ?? usage.inputTokens + usage.outputTokens);
  const cost = updates.findLast((update) => update.sessionUpdate === 'usage_update')?.cost;
  const dollars = cost?.currency.toUpperCase() === 'USD' ? cost.amount : null;
  const tokens = counts.length > 0 ? counts.reduce((sum, each) => sum + each) : null;
  return {
    failure: !answer
      ? silence(output)
      : 'error' in answer
        ? refusal(answer.error, output)
        : ending(answer.result.stopReason, lastWords(updates), output),
    // The protocol does not say whether the dollars are billed.
    spend: { dollars, tokens, isEstimate: dollars !== null },
    refusedCommands: [],
  };
}

function silence(output: TurnOutput): ToolFailure {
  const stray = output.stdout.split('\n').filter((line) => jsonLines(line, messageSchema).length === 0);
  return readFailure([...stray, output.stderr].join('\n'), output, LOGIN_FIX);
}

/** Only a login has a code of its own. Some agents use the HTTP status as the code, or put a kind in `data`. */
function refusal({ code, message, data }: z.infer<typeof errorSchema>, output: TurnOutput): ToolFailure {
  const words = `error ${code}: ${message} ${JSON.stringify(data) ?? ''}`.replace(/\s+/g, ' ').slice(0, 1500);
  const failure = readFailure(
    words.replace('"rate_limit"', '"rate_limit_error"').replace('"server_error"', 'internal server error'),
    output,
    LOGIN_FIX,
  );
  if (failure.kind !== 'error') return failure;
  return code === LOGIN_NEEDED
    ? { kind: 'login', fix: LOGIN_FIX }
    : { kind: 'error', detail: `it answered with ${words.trim()}` };
}

/** Some agents report a limit or a dead login as an ordinary end, with the error as their last words. */
function ending(stopReason: string, words: string, output: TurnOutput): ToolFailure {
  const failure = readFailure(words, output, LOGIN_FIX);
  if (failure.kind !== 'error' && words.length <= MAX_REFUSAL_LENGTH) return failure;
  const said = words.trim() ? `, after saying: ${words.trim().slice(-300)}` : '';
  return { kind: 'error', detail: `it ended its turn with ${stopReason}${said}` };
}

function lastWords(updates: Update[]): string {
  const lastCall = updates.findLastIndex(({ sessionUpdate }) => sessionUpdate === 'tool_call');
  return updates
    .slice(lastCall + 1)
    .map((update) => (update.sessionUpdate === 'agent_message_chunk' ? update.content.text : ''))
    .join('');
}
