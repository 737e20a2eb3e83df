import { join } from 'node:path';
import {
  type Agents,
  type Brief,
  type Clock,
  type Launch,
  type LaunchOrder,
  type Reporter,
  type Role,
  UNKNOWN_SPEND,
  UsageError,
} from '@agent-loop/core/internal';
import { runProcess } from '../processes/run-process.ts';
import { type CredentialOptions, withoutCredentials } from '../processes/without-credentials.ts';
import { restoreBranchSettings } from './branch-settings.ts';
import { type AgentChoice, type ChosenAgent, chooseAgent, chooseFallbacks } from './choose-agent.ts';
import { launch } from './launch.ts';
import { endSurvivors, readRecord } from './launch-record.ts';
import { closeTranscripts } from './transcripts/open-transcripts.ts';
import { pruneTurnFolders, readResultFile, turnFolder } from './turn-folder.ts';

const PROBE_TIMEOUT_MS = 60_000;

export interface AgentsOptions extends AgentChoice, CredentialOptions {
  /** The roles that this process will launch. */
  roles: readonly Role[];
  home: string;
  signal?: AbortSignal;
  clock: Clock;
  reporter: Reporter;
}

/** Also the preflight: it throws a `UsageError` unless each role has an agent that is installed and can work. */
export async function createAgents(options: AgentsOptions): Promise<Agents> {
  const { home, clock } = options;
  const root = join(home, 'turns');
  const chosen = new Map<Role, ChosenAgent>();
  for (const role of options.roles) chosen.set(role, await chooseAgent(role, options));
  const fallbacks = await chooseFallbacks(options);
  const byName = new Map([...chosen.values(), ...fallbacks].map((agent) => [agent.name, agent]));
  for (const agent of byName.values()) await probeTool(agent, options);
  const running = new Map<string, AbortController>();
  const nameFor = (role: Role): string => chosen.get(role)?.name ?? role;

  return {
    nameFor,
    fallbacksFor: (role) => fallbacks.map(({ name }) => name).filter((name) => name !== nameFor(role)),
    async launch(brief: Brief, plan?: LaunchOrder): Promise<Launch> {
      const folder = turnFolder(root, brief);
      const stop = new AbortController();
      running.set(folder.path, stop);
      const onStop = (): void => stop.abort();
      options.signal?.addEventListener('abort', onStop);
      if (options.signal?.aborted) onStop();
      try {
        // The block can switch a role on while we run.
        const own = chosen.get(brief.role) ?? (await chooseAgent(brief.role, options));
        chosen.set(brief.role, own);
        const agent = fallbacks.find(({ name }) => name === plan?.agent && name !== own.name) ?? own;
        // `models` names the models of the role's own agent.
        const config = agent === own ? options.config : { ...options.config, models: {} };
        await pruneTurnFolders(root, clock.now());
        const turn = { startedAt: clock.now(), loop: [], ...plan, agent, brief, folder };
        return await launch(turn, { ...options, config, signal: stop.signal });
      } finally {
        options.signal?.removeEventListener('abort', onStop);
        running.delete(folder.path);
      }
    },
    interrupt: (brief) => running.get(turnFolder(root, brief).path)?.abort(),
    release: closeTranscripts,
    async recover(brief: Brief): Promise<Launch> {
      const folder = turnFolder(root, brief);
      await endSurvivors(folder);
      restoreBranchSettings(home, brief.workdir);
      const file = await readResultFile(folder.resultPath);
      const finished = (await readRecord(folder))?.finished;
      const ending = file?.kind === 'result' ? file : ({ kind: 'interrupted' } as const);
      return { ending, spend: UNKNOWN_SPEND, durationMs: 0, refusedCommands: [], ...finished };
    },
  };
}

/** Throws a `UsageError` when the tool would take paid turns in which nothing can work. */
export async function probeTool(
  { name, adapter, start }: ChosenAgent,
  { config, env }: Pick<AgentChoice, 'config' | 'env'>,
): Promise<void> {
  if (!adapter?.probe || config.contain) return;
  const { exitCode, output } = await runProcess({
    ...start,
    args: adapter.probe.args,
    cwd: '/',
    env: withoutCredentials(env),
    timeoutMs: PROBE_TIMEOUT_MS,
  });
  const problem = adapter.probe.problem(exitCode, output);
  if (problem) throw new UsageError(`the agent ${name} cannot work: ${problem}`);
}
