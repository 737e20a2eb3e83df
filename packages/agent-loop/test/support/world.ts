import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type RepoOptions,
  type StandIn,
  type StandInOptions,
  type StandInRepo,
  startStandIn,
} from '@agent-loop/stand-in';
import { onTestFinished } from 'vitest';
import { type AgentDesk, openAgentDesk } from './agents.ts';
import type { CliProcess } from './cli-process.ts';
import { createMachine, type Machine } from './machine.ts';
import { linkTools } from './tools.ts';

export type { Turn, TurnHandler } from './agents.ts';
export type { Machine } from './machine.ts';
export { until } from './until.ts';

type Config = Record<string, string | number>;

export interface WorldOptions extends RepoOptions {
  /** The settings of the block in AGENTS.md, besides `repo`. Null leaves the file out. */
  config?: Config | null;
  standIn?: StandInOptions;
  /** For a world that outlives one test: the caller then calls `close()`. */
  keep?: boolean;
}

/** A stand-in with one repository, and the operator's machine. */
export interface World extends Machine, Pick<AgentDesk, 'agent' | 'turns'> {
  standIn: StandIn;
  repo: StandInRepo;
  /** A temporary folder that is in no repository. */
  root: string;
  /** Another clone and HOME, signed in as this user. `clone` names its folder. */
  machine(options?: { as?: string; clone?: string }): Machine;
  close(): Promise<void>;
}

export function agentsFile(config: Config): string {
  const settings = Object.entries(config).map(([key, value]) => `${key}: ${value}\n`);
  return `# Project notes\n\n## Agent loop\n\n${settings.join('')}`;
}

/** Everything is cleaned up when the test ends. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  const { name = 'operator/widgets', config = {} } = options;
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-world-')));
  const standIn = await startStandIn(options.standIn);
  const desk = await openAgentDesk();
  const started: CliProcess[] = [];

  async function close(): Promise<void> {
    await Promise.all(started.map((command) => command.kill()));
    await standIn.close();
    try {
      desk.close();
    } finally {
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  if (!options.keep) onTestFinished(close);

  const notes = config === null ? null : agentsFile({ repo: name, ...config });
  const files = { 'README.md': '# Widgets\n', 'AGENTS.md': notes, ...options.files };
  const repo = standIn.createRepo({ ...options, name, files });
  const tools = join(root, 'tools');
  linkTools(tools);

  function machine({ as: login = 'operator', clone = 'clone' } = {}): Machine {
    return createMachine({
      folder: mkdtempSync(join(root, 'machine-')),
      clone,
      tools,
      remote: repo.remote,
      login,
      env: { GH_TOKEN: standIn.tokenOf(login), GITHUB_API_URL: standIn.url },
      onSpawn: (command) => started.push(command),
    });
  }

  return { ...machine(), standIn, repo, root, machine, agent: desk.agent, turns: desk.turns, close };
}
