import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import {
  type Adapter,
  AgentLoopError,
  EXIT,
  FORGE_PREFIXES,
  findAdapter,
  terminalText,
} from '@agent-loop/core/internal';
import { git, ownNodeArguments } from '@agent-loop/runtime';
import type { StandIn, StandInRepo } from '@agent-loop/stand-in';
import type { BoardFlags } from '../board/open-board.ts';
import { type Context, createContext, isTerminal } from '../context.ts';
import { createCli } from '../create-cli.ts';
import type { AgentFlags } from '../options.ts';
import { CLEAR_BELOW, layOut } from '../terminal/layout.ts';

export type StandIns = typeof import('@agent-loop/stand-in');

export type DemoFlags = AgentFlags & BoardFlags;

export interface Demo {
  play(stage: Stage): Promise<void>;
  /** The scripted agent: from a brief's JSON to its result. It runs in a process of its own. */
  playTurn(standIns: StandIns, brief: unknown): object | Promise<object>;
  /** Tools that run the scripted agent's command, in place of `--agent-command`: the first, then its fallbacks. */
  agents?(commandLine: string): Adapter[];
}

/** A stand-in and a temporary folder. Nothing that a demo does outlives them. */
export interface Stage {
  standIns: StandIns;
  standIn: StandIn;
  /** An empty folder that is first on the commands' PATH. */
  bin: string;
  /** The commands' environment. A demo may add to it. */
  env: Record<string, string | undefined>;
  /** This `agent-loop`, quoted for a shell. */
  self: string;
  say(text: string): void;
  /** Returns the clone's folder. */
  clone(repo: StandInRepo): Promise<string>;
  /** Runs a real command with the demo's agent, shows its output and returns its stdout. Throws if it fails. */
  runWithAgent(args: string[], cwd: string, onOutput?: (text: string) => void): Promise<string>;
  /** What a command gets that runs in this folder. */
  context(cwd: string): Context;
  page: BoardFlags;
}

/** Settings of the user's that would send the demo's work to a real repository or a real phone. */
const FOREIGN_VARIABLE = new RegExp(`^(${FORGE_PREFIXES.join('|')}|GIT|AGENT_LOOP(?!_DEBUG))_`);

export function loadStandIns(): Promise<StandIns> {
  return import('@agent-loop/stand-in');
}

export async function withStage(
  context: Context,
  { name, flags }: { name: string; flags: DemoFlags },
  demo: Demo,
): Promise<void> {
  if (flags.agent !== undefined) findAdapter(context.adapters, flags.agent);
  const standIns = await loadStandIns();
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'agent-loop-demo-')));
  const standIn = await standIns.startStandIn();
  const bin = join(folder, 'bin');
  const env = demoEnvironment(context, standIn, folder, bin);
  const self = [process.execPath, ...ownNodeArguments()].map(quoteForShell).join(' ');
  const agents = chooseAgents(demo, flags, `${self} scripted-agent ${quoteForShell(name)}`);
  const adapters = [...context.adapters, ...agents.adapters];

  function say(text: string): void {
    // A command may have live lines below the cursor. It draws them again.
    if (isTerminal(context))
      context.stdout.write(`${CLEAR_BELOW}${layOut([{ text }], context).join('\n')}\n`);
    else context.print(text);
  }

  async function clone(repo: StandInRepo): Promise<string> {
    const target = join(folder, repo.name);
    const identity = ['-c', 'user.name=operator', '-c', 'user.email=operator@example.invalid'];
    await git(['clone', '--quiet', ...identity, repo.remote, target], { cwd: folder, env });
    return target;
  }

  function runWithAgent(args: string[], cwd: string, onOutput?: (text: string) => void): Promise<string> {
    context.print(`\n$ agent-loop ${args.join(' ')}`);
    return runCommand({ ...context, cwd, env, adapters }, [...args, ...agents.args], onOutput);
  }

  try {
    await mkdir(bin);
    say(introduction(flags));
    if (agents.adapters.length > 0) say('Their costs are made up.');
    const contextIn = (cwd: string): Context =>
      createContext({ ...context, cwd, env }, context.adapters, context.factories);
    await demo.play({
      standIns,
      standIn,
      bin,
      env,
      self,
      say,
      clone,
      runWithAgent,
      context: contextIn,
      page: flags,
    });
  } finally {
    await standIn.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function chooseAgents(
  demo: Demo,
  { agent, agentCommand }: AgentFlags,
  scripted: string,
): { args: string[]; adapters: Adapter[] } {
  if (agent !== undefined) return { args: ['--agent', agent], adapters: [] };
  if (agentCommand !== undefined || !demo.agents)
    return { args: ['--agent-command', agentCommand ?? scripted], adapters: [] };
  const adapters = demo.agents(scripted);
  return {
    args: adapters.flatMap(({ name }, place) => [place === 0 ? '--agent' : '--fallback', name]),
    adapters,
  };
}

function introduction({ agent, agentCommand }: AgentFlags): string {
  const own = agent ?? agentCommand;
  const agents =
    own === undefined
      ? 'The agents are scripted: no model is called. `--agent claude-code` uses a real one.'
      : `The agent is your own (${own}), and its turns cost what they usually do.`;
  return `agent-loop demo. The loop, git and the tests are real. GitHub is a stand-in on this machine.\n${agents}`;
}

/** The rest of the user's environment stays, since a real agent needs its login. */
function demoEnvironment(context: Context, standIn: StandIn, folder: string, bin: string): Stage['env'] {
  return {
    ...Object.fromEntries(Object.entries(context.env).filter(([name]) => !FOREIGN_VARIABLE.test(name))),
    PATH: [bin, dirname(process.execPath), context.env.PATH].join(delimiter),
    GH_TOKEN: standIn.tokenOf(),
    GITHUB_API_URL: standIn.url,
    AGENT_LOOP_HOME: join(folder, 'state'),
    // Commit signing or a global hook would stop the demo to ask for something.
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
  };
}

async function runCommand(
  context: Context,
  args: string[],
  onOutput?: (text: string) => void,
): Promise<string> {
  const { cwd, env, stderr, signal } = context;
  let printed = '';
  const stdout: Context['stdout'] = {
    isTTY: context.stdout.isTTY,
    columns: context.stdout.columns,
    write(text, written) {
      printed += text;
      onOutput?.(terminalText(text));
      return context.stdout.write(text, written);
    },
  };
  const cli = createCli({ adapters: context.adapters, ports: context.factories });
  const exitCode = await cli.run(args, { cwd, env, stdout, stderr, signal });
  signal.throwIfAborted();
  if (exitCode !== EXIT.done) throw new AgentLoopError('the demo ends here, for the reason above', exitCode);
  return terminalText(printed);
}

function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
