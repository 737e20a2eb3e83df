// What `greploop` and `pr review` have in common as commands.
import { type Config, type End, EXIT, LockHeldError, type StoreKey } from '@agent-loop/core/internal';
import { type Command, Option } from 'commander';
import type { Context } from './context.ts';
import { refuseUntilForOpenAgent } from './limits.ts';
import { type AgentFlags, addAgentFlags, fallbackOption } from './options.ts';

export interface TurnFlags extends AgentFlags {
  open?: boolean;
  until?: number;
  json?: boolean;
}

export function addTurnFlags(command: Command): Command {
  const open = new Option('--open', 'hand the turns to the agent that you have open, through next and done');
  return addAgentFlags(command)
    .addOption(fallbackOption())
    .addOption(open.conflicts(['agent', 'agentCommand', 'fallback']));
}

export function isForOpenAgent({ open, agent, agentCommand, until }: TurnFlags, config: Config): boolean {
  const isOpen = open ?? (agent ?? agentCommand ?? config.agents.executor) === undefined;
  if (isOpen) refuseUntilForOpenAgent(until);
  return isOpen;
}

export async function whileOnlyOne<Value>(
  { store }: Context,
  key: StoreKey,
  describeHolder: (pid: number) => string,
  work: () => Promise<Value>,
): Promise<Value> {
  const release = await store.lock(key).catch((error: unknown) => {
    throw error instanceof LockHeldError ? new LockHeldError(describeHolder(error.pid), error.pid) : error;
  });
  return work().finally(release);
}

/** `end` is null for a loop that was stopped from outside. */
export function showEnd(context: Context, name: string, end: End | null, { json }: TurnFlags): void {
  if (end) context.print(json ? JSON.stringify(end.ending) : end.text);
  else context.printError(`${name} was stopped. Nothing is lost: the same command resumes it.`);
  context.exitCode = end?.exitCode ?? EXIT.workLeft;
}
