import {
  readFailure,
  type TurnCommand,
  type TurnOutcome,
  type TurnOutput,
  type TurnRequest,
} from '@agent-loop/core';
import { jsonLines } from '@agent-loop/core/internal';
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

/** Codex limits what a command can write, not which commands run, so `allowedCommands` has no part here. */
export function command(turn: TurnRequest): TurnCommand {
  const args = [
    ['exec', '--json', '--ephemeral', '--sandbox', 'workspace-write', '--add-dir', turn.turnFolder],
    // Installs need the network, and tests open ports.
    ['-c', 'sandbox_workspace_write.network_access=true'],
    turn.model ? ['--model', turn.model] : [],
    turn.effort ? ['-c', `model_reasoning_effort=${turn.effort}`] : [],
    ['-'],
  ];
  return { args: args.flat(), stdin: turn.prompt };
}

export function outcome(output: TurnOutput): TurnOutcome {
  const events = jsonLines(output.stdout, eventSchema);
  const usage = events.findLast((event) => event.type === 'turn.completed')?.usage;
  const error = events.findLast((event) => event.type === 'turn.failed')?.error;
  const hasFailed = output.exitCode !== 0 || error !== undefined;
  return {
    failure: hasFailed ? readFailure(error?.message ?? output.stderr, output, LOGIN_FIX) : null,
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
