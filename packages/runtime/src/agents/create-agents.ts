import { join } from 'node:path';
import {
  type Agents,
  allowedCommands,
  type Brief,
  type Clock,
  type Launch,
  type Reporter,
  type Role,
  renderPrompt,
  UNKNOWN_SPEND,
} from '@agent-loop/core/internal';
import { processIdentity } from '../processes/liveness.ts';
import { type ProcessOptions, type ProcessResult, runProcess } from '../processes/run-process.ts';
import { type CredentialOptions, withoutCredentials } from '../processes/without-credentials.ts';
import { removeAll, writePrivateFile } from '../state/files.ts';
import {
  type AgentChoice,
  type ChosenAgent,
  checkRelativeCommand,
  chooseAgent,
  notInstalled,
} from './choose-agent.ts';
import { endingOf, outcomeOf } from './launch-ending.ts';
import { endSurvivors, readRecord, writeRecord } from './launch-record.ts';
import { pruneTurnFolders, readResultFile, type TurnFolder, turnFolder, writeBrief } from './turn-folder.ts';

export interface AgentsOptions extends AgentChoice, CredentialOptions {
  /** The roles that this process will launch. */
  roles: readonly Role[];
  home: string;
  signal?: AbortSignal;
  clock: Clock;
  reporter: Reporter;
}

/** Also the preflight: it throws a `UsageError` unless each role has an agent that is installed. */
export async function createAgents(options: AgentsOptions): Promise<Agents> {
  const root = join(options.home, 'turns');
  const chosen = new Map<Role, ChosenAgent>();
  for (const role of options.roles) chosen.set(role, await chooseAgent(role, options));

  return {
    nameFor(role: Role): string {
      const agent = chosen.get(role);
      if (!agent) return role;
      return agent.kind === 'tool' ? agent.adapter.name : 'agent-command';
    },
    async launch(brief: Brief): Promise<Launch> {
      // The block can switch a role on while we run.
      const agent = chosen.get(brief.role) ?? (await chooseAgent(brief.role, options));
      chosen.set(brief.role, agent);
      await pruneTurnFolders(root, options.clock.now());
      return launch(agent, brief, turnFolder(root, brief), options);
    },
    async recover(brief: Brief): Promise<Launch> {
      const folder = turnFolder(root, brief);
      await endSurvivors(folder);
      const file = await readResultFile(folder.resultPath);
      const finished = (await readRecord(folder))?.finished;
      const ending = file?.kind === 'result' ? file : ({ kind: 'interrupted' } as const);
      return { ending, spend: UNKNOWN_SPEND, durationMs: 0, refusedCommands: [], ...finished };
    },
  };
}

async function launch(
  agent: ChosenAgent,
  brief: Brief,
  folder: TurnFolder,
  options: AgentsOptions,
): Promise<Launch> {
  await endSurvivors(folder);
  await removeAll(folder.path);
  await writeBrief(folder, brief);

  const run = await runAgent(agent, brief, folder, options);
  const outcome = outcomeOf(agent, run, options.clock.now());
  const { spend, refusedCommands } = outcome;
  const finished = { spend, refusedCommands, durationMs: run.durationMs };
  writeRecord(folder, { finished });

  const ending = endingOf(run, outcome, await readResultFile(folder.resultPath));
  const logPath = join(folder.path, 'output.log');
  await writePrivateFile(logPath, run.output);
  if (ending.kind === 'failed') {
    const message = `the agent's output is in ${logPath}`;
    options.reporter.report({
      level: 'info',
      event: 'agent-output',
      number: brief.pr ?? brief.issue,
      message,
    });
  }
  return { ending, ...finished };
}

async function runAgent(
  agent: ChosenAgent,
  brief: Brief,
  folder: TurnFolder,
  options: AgentsOptions,
): Promise<ProcessResult> {
  const { config, signal } = options;
  const prompt = renderPrompt(brief, folder.resultPath);
  const env = {
    ...withoutCredentials(options.env, options),
    AGENT_LOOP_BRIEF: folder.briefPath,
    AGENT_LOOP_RESULT: folder.resultPath,
  };
  const common: Omit<ProcessOptions, 'env'> = {
    cwd: brief.workdir,
    timeoutMs: config.turnTimeoutMs,
    signal,
    diesWithUs: true,
    onStart: (pid) => writeRecord(folder, { leader: { pid, identity: processIdentity(pid) } }),
  };
  if (agent.kind === 'command') {
    await checkRelativeCommand(agent.line, brief.workdir);
    return runProcess({ ...common, shell: agent.line, stdin: prompt, env });
  }

  const command = agent.adapter.command({
    role: brief.role,
    prompt,
    workdir: brief.workdir,
    turnFolder: folder.path,
    model: config.models[brief.role]?.model ?? null,
    effort: config.models[brief.role]?.effort ?? null,
    allowedCommands: allowedCommands(config),
    env,
  });
  for (const [name, content] of Object.entries(command.files ?? {})) {
    await writePrivateFile(join(folder.path, name), content);
  }
  const { args, stdin } = command;
  const run = await runProcess({
    ...common,
    command: agent.program,
    args,
    stdin,
    env: { ...env, ...command.env },
  });
  if (run.ending === 'missing') throw notInstalled(agent.adapter);
  return run;
}
