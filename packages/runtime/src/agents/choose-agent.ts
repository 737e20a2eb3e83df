import { resolve } from 'node:path';
import { type Adapter, type Config, findAdapter, type Role, UsageError } from '@agent-loop/core/internal';
import { type Environment, runProcess } from '../processes/run-process.ts';
import { findProgram, installedAdapters, isProgram } from './installed.ts';

export interface AgentChoice {
  adapters: readonly Adapter[];
  /** `--agent` */
  agent?: string;
  /** `--agent-command` */
  agentCommand?: string;
  config: Config;
  env: Environment;
}

export type ChosenAgent =
  { kind: 'tool'; adapter: Adapter; program: string } | { kind: 'command'; line: string };

/** A flag, else the block, else the only tool that is installed. It is known to be there when this returns. */
export async function chooseAgent(role: Role, choice: AgentChoice): Promise<ChosenAgent> {
  const { adapters, agent, agentCommand, config, env } = choice;
  if (agentCommand !== undefined) {
    if (agent !== undefined)
      throw new UsageError('--agent and --agent-command each name the agent: pass one');
    await checkCommand(agentCommand, env);
    return { kind: 'command', line: agentCommand };
  }
  const name = agent ?? config.agents[role];
  const adapter = name === undefined ? await onlyInstalled(role, choice) : findAdapter(adapters, name);
  const program = await findProgram(adapter.executable, env);
  if (!program) throw notInstalled(adapter);
  return { kind: 'tool', adapter, program };
}

export function notInstalled(adapter: Adapter): UsageError {
  return new UsageError(
    `the agent ${adapter.name} is not installed (no \`${adapter.executable}\` on PATH); install it: ${adapter.installLine}`,
  );
}

async function onlyInstalled(role: Role, { adapters, env }: AgentChoice): Promise<Adapter> {
  const installed = await installedAdapters(adapters, env);
  const [first] = installed;
  if (first && installed.length === 1) return first;
  if (first) {
    const names = installed.map((adapter) => adapter.name).join(', ');
    throw new UsageError(
      `several agents are installed (${names}): pass --agent ${first.name}, or put \`agents: ${role}=${first.name}\` in the block`,
    );
  }
  const programs = adapters.map((adapter) => adapter.executable).join(', ');
  const example = adapters[0] ? ` (${adapters[0].installLine})` : '';
  throw new UsageError(
    `no agent is installed (looked for ${programs} on PATH): install one${example} and name it with --agent, or pass --agent-command`,
  );
}

/** Only a first word that means the same in every folder can be checked before there is a worktree. */
async function checkCommand(line: string, env: Environment): Promise<void> {
  if (line.trim() === '')
    throw new UsageError('--agent-command is empty: give the command that runs your agent');
  const program = /^\s*(\w[\w.+-]*|~?\/[\w./+-]+)(?:\s|$)/.exec(line)?.[1];
  if (!program) return;
  const lookup = await runProcess({ shell: `command -v ${program}`, cwd: '/', env, timeoutMs: 60_000 });
  if (lookup.exitCode === 0) return;
  throw new UsageError(`--agent-command: \`${program}\` was not found; install it, or give its full path`);
}

/** Left to the shell, a script that only the user's checkout has would park one issue after another. */
export async function checkRelativeCommand(line: string, workdir: string): Promise<void> {
  const program = /^\s*([\w.][\w.+-]*\/[\w./+-]+)(?:\s|$)/.exec(line)?.[1];
  if (!program || (await isProgram(resolve(workdir, program)))) return;
  throw new UsageError(
    `--agent-command: \`${program}\` is no executable file in ${workdir}, where this turn runs; give its full path`,
  );
}
