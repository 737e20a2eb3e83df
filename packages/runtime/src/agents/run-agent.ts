import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  allowedCommands,
  type Config,
  renderPrompt,
  type TurnCommand,
  type TurnOutcome,
  type TurnRequest,
} from '@agent-loop/core/internal';
import { type ContainedResult, runContained } from '../contain/run-contained.ts';
import { type Access, sandboxOf } from '../contain/sandbox.ts';
import { processIdentity } from '../processes/liveness.ts';
import type { ProcessRequest, ProcessResult } from '../processes/run-process.ts';
import { withoutCredentials } from '../processes/without-credentials.ts';
import { writePrivateFile } from '../state/files.ts';
import { hideBranchSettings } from './branch-settings.ts';
import { notInstalled } from './choose-agent.ts';
import type { AgentsOptions } from './create-agents.ts';
import { runDialogue } from './dialogue.ts';
import type { Turn } from './launch.ts';
import { writeRecord } from './launch-record.ts';
import { LineSplitter } from './lines.ts';
import { modelKeysOf } from './model-keys.ts';
import type { Transcript } from './transcripts/transcript.ts';

export interface AgentRun extends Omit<ContainedResult, 'ending'> {
  /** `dismissed`: we ended a tool that had finished talking. */
  ending: ProcessResult['ending'] | 'dismissed';
  /** What a dialogue showed that the output does not. */
  told?: Partial<TurnOutcome>;
}

/** Runs the agent's program once, contained where that is on, and without the branch's own settings. */
export async function runAgent(
  turn: Turn,
  transcript: Transcript,
  options: AgentsOptions,
): Promise<AgentRun> {
  const { agent, brief, folder } = turn;
  const { adapter } = agent;
  const request = turnRequest(turn, options);
  const command: TurnCommand = adapter?.command(request) ?? { args: [], stdin: request.prompt };
  for (const [name, content] of Object.entries(command.files ?? {})) {
    await writePrivateFile(join(folder.path, name), content);
  }
  // A home folder that cannot be written leaves the tool as it was.
  for (const path of command.folders ?? []) await mkdir(path, { recursive: true }).catch(() => {});

  const hiding = await hideBranchSettings(options.home, request, command);
  const lines = new LineSplitter();
  lines.listen((line) => {
    // A tool that is talked to answers before it has read its settings.
    if (!adapter?.converse) hiding.markStarted();
    for (const activity of adapter?.transcribe?.(line) ?? []) transcript.add(activity);
  });
  const process: ProcessRequest = {
    ...agent.start,
    args: command.args,
    stdin: command.stdin,
    cwd: brief.workdir,
    env: { ...request.env, ...command.env },
    timeoutMs: options.config.turnTimeoutMs,
    signal: options.signal,
    stopSignal: command.stopSignal,
    diesWithUs: true,
    onStart: (pid) => writeRecord(folder, { leader: { pid, identity: processIdentity(pid) } }),
    onOutput(text, stream) {
      if (stream === 'stdout') lines.add(text);
      if (stream === 'stderr' || !adapter?.transcribe) transcript.add({ kind: 'output', text });
    },
  };
  const sandbox = sandboxOf({ ...options, agentKeys: modelKeysOf(options.adapters) });
  const start = (changes: Partial<ProcessRequest> = {}): Promise<ProcessResult> =>
    runContained(sandbox, { ...process, ...changes }, accessOf(turn, request));
  try {
    const run = adapter?.converse
      ? await runDialogue(adapter.converse, { request, lines, start, signal: options.signal, ...hiding })
      : await start();
    if (adapter && run.ending === 'missing') throw notInstalled(adapter);
    return run;
  } finally {
    hiding.restore();
  }
}

function turnRequest({ brief, folder }: Turn, options: AgentsOptions): TurnRequest {
  const { config } = options;
  return {
    role: brief.role,
    prompt: renderPrompt(brief, folder.resultPath),
    workdir: brief.workdir,
    turnFolder: folder.path,
    model: config.models[brief.role]?.model ?? null,
    effort: config.models[brief.role]?.effort ?? null,
    allowedCommands: allowedCommands(config),
    env: {
      ...withoutCredentials(options.env, options),
      AGENT_LOOP_BRIEF: folder.briefPath,
      AGENT_LOOP_RESULT: folder.resultPath,
    },
    isContained: config.contain === true,
    withoutShell: brief.withoutShell,
    maxDollars: smallestDollarBudget(config),
  };
}

function smallestDollarBudget({ issueBudget, dailyBudget }: Config): number | undefined {
  const amounts = [issueBudget, dailyBudget].flatMap(({ unit, amount }) =>
    unit === 'dollars' ? amount : [],
  );
  return amounts.length > 0 ? Math.min(...amounts) : undefined;
}

function accessOf({ agent: { adapter }, folder }: Turn, { env }: TurnRequest): Access {
  const reach = adapter?.reach?.(env);
  return {
    write: [folder.path, ...(reach?.login ?? [])],
    read: reach?.settings,
    hosts: reach?.hosts.flatMap((host) => host || []),
    // Of a program that we do not know, any key may be the one that it needs.
    keys: adapter?.keys ?? 'all',
  };
}
