import { join } from 'node:path';
import type { Brief, Launch, LaunchEnding, LaunchOrder } from '@agent-loop/core/internal';
import { removeAll, writePrivateFile } from '../state/files.ts';
import { explainingFileErrors } from '../state/store.ts';
import { restoreBranchSettings } from './branch-settings.ts';
import { type ChosenAgent, checkRelativeCommand } from './choose-agent.ts';
import type { AgentsOptions } from './create-agents.ts';
import { endingOf, outcomeOf } from './launch-ending.ts';
import { endSurvivors, writeRecord } from './launch-record.ts';
import { runAgent } from './run-agent.ts';
import { openTranscript } from './transcripts/open-transcripts.ts';
import { readResultFile, type TurnFolder, writeBrief } from './turn-folder.ts';

export interface Turn extends Omit<LaunchOrder, 'agent'> {
  agent: ChosenAgent;
  brief: Brief;
  folder: TurnFolder;
}

const ENDINGS: Record<LaunchEnding['kind'], string> = {
  result: 'the agent handed in its result',
  failed: 'the turn failed',
  interrupted: 'the turn was interrupted',
  'usage-limit': 'the agent is at its usage limit',
  outage: "the agent's provider is failing",
  login: 'the agent is not signed in',
};

export async function launch(turn: Turn, options: AgentsOptions): Promise<Launch> {
  const { agent, brief, folder } = turn;
  await checkRelativeCommand(agent, brief.workdir);
  await endSurvivors(folder);
  restoreBranchSettings(options.home, brief.workdir);
  await removeAll(folder.path);
  await writeBrief(folder, brief);

  const transcript = await explainingFileErrors(options.home, openTranscript(turn, options));
  const run = await runAgent(turn, transcript, options);
  const outcome = outcomeOf(agent, run, options.clock.now());
  const { spend, refusedCommands } = outcome;
  const finished = { spend, refusedCommands, durationMs: run.durationMs };
  writeRecord(folder, { finished });

  const ending = endingOf(run, outcome, await readResultFile(folder.resultPath));
  await transcript.end(
    'turn-ended',
    `${ENDINGS[ending.kind]}${ending.kind === 'failed' ? `: ${ending.problem}` : ''}`,
  );
  const logPath = join(folder.path, 'output.log');
  // The agent may have left anything under that name.
  await removeAll(logPath);
  await writePrivateFile(logPath, transcript.masker.maskQuickly(run.output));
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
