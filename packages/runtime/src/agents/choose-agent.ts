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
  /** `--fallback`, which replaces `fallback-agents`. */
  fallback?: readonly string[];
  config: Config;
  env: Environment;
}

export interface ChosenAgent {
  name: string;
  /** Null for `--agent-command`. */
  adapter: Adapter | null;
  start: { command: string } | { shell: string };
}

/** A flag, else the block, else the only tool that is installed. It is known to be there when this returns. */
export async function chooseAgent(role: Role, choice: AgentChoice): Promise<ChosenAgent> {
  const { adapters, agent, agentCommand, config, env } = choice;
  if (agentCommand !== undefined) {
    if (agent !== undefined)
      throw new UsageError('--agent and --agent-command each name the agent: pass one');
    await checkCommand(agentCommand, '--agent-command', env);
    return { name: 'agent-command', adapter: null, start: { shell: agentCommand } };
  }
  const name = agent ?? config.agents[role];
  return findTool(name === undefined ? await onlyInstalled(role, choice) : findAdapter(adapters, name), env);
}

export async function chooseFallbacks({
  adapters,
  fallback,
  config,
  env,
}: AgentChoice): Promise<ChosenAgent[]> {
  const names = fallback ?? config.fallbackAgents ?? [];
  return Promise.all(names.map((name) => findTool(findAdapter(adapters, name), env)));
}

/** Throws a `UsageError` unless the tool is installed. */
export async function findTool(adapter: Adapter, env: Environment): Promise<ChosenAgent> {
  const { name, commandLine } = adapter;
  if (commandLine !== undefined) {
    await checkCommand(commandLine, `the agent ${name}`, env);
    return { name, adapter, start: { shell: commandLine } };
  }
  const command = await findProgram(adapter.executable, env);
  if (!command) throw notInstalled(adapter);
  return { name, adapter, start: { command } };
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
  const programs = adapters.flatMap((adapter) => (adapter.forName ? [] : adapter.executable)).join(', ');
  const example = adapters[0] ? ` (${adapters[0].installLine})` : '';
  throw new UsageError(
    `no agent is installed (looked for ${programs} on PATH): install one${example} and name it with --agent, or pass --agent-command`,
  );
}

/** Only a first word that means the same in every folder can be checked before there is a worktree. */
async function checkCommand(line: string, source: string, env: Environment): Promise<void> {
  if (line.trim() === '') throw new UsageError(`${source} is empty: give the command that runs your agent`);
  const program = /^\s*(\w[\w.+-]*|~?\/[\w./+-]+)(?:\s|$)/.exec(line)?.[1];
  if (!program) return;
  const lookup = await runProcess({ shell: `command -v ${program}`, cwd: '/', env, timeoutMs: 60_000 });
  if (lookup.exitCode === 0) return;
  throw new UsageError(`${source}: \`${program}\` was not found; install it, or give its full path`);
}

/** Left to the shell, a script that only the user's checkout has would park one issue after another. */
export async function checkRelativeCommand({ adapter, start }: ChosenAgent, workdir: string): Promise<void> {
  const line = 'shell' in start ? start.shell : '';
  const program = /^\s*([\w.][\w.+-]*\/[\w./+-]+)(?:\s|$)/.exec(line)?.[1];
  if (!program || (await isProgram(resolve(workdir, program)))) return;
  throw new UsageError(
    `${adapter?.name ?? '--agent-command'}: \`${program}\` is no executable file in ${workdir}, where this turn runs; give its full path`,
  );
}
