import { stripVTControlCharacters } from 'node:util';
import { type LaunchEnding, readFailure, type TurnOutcome, UNKNOWN_SPEND } from '@agent-loop/core/internal';
import type { ChosenAgent } from './choose-agent.ts';
import type { AgentRun } from './run-agent.ts';
import type { ResultFile } from './turn-folder.ts';

/** A provider's refusal is a line or two. More than this from a program that exits with 0 is its own talk. */
const MAX_REFUSAL_LENGTH = 300;
const MAX_DETAIL_LENGTH = 500;
const MAX_REFUSALS = 3;

export function outcomeOf(agent: ChosenAgent, run: AgentRun, now: number): TurnOutcome {
  const time = { now, utcOffsetMinutes: -new Date(now).getTimezoneOffset() };
  if (agent.adapter) {
    const stdout = stripVTControlCharacters(run.stdout);
    const stderr = stripVTControlCharacters(run.stderr);
    return { ...agent.adapter.outcome({ exitCode: run.exitCode, stdout, stderr, ...time }), ...run.told };
  }
  const words = stripVTControlCharacters(run.output);
  const failure =
    run.exitCode === 0 && words.length > MAX_REFUSAL_LENGTH
      ? null
      : readFailure(words, time, 'sign in to the tool that --agent-command runs');
  return { failure, spend: UNKNOWN_SPEND, refusedCommands: [] };
}

/** A result that was written has been paid for, so it counts however the process ended. */
export function endingOf(run: AgentRun, outcome: TurnOutcome, file: ResultFile | null): LaunchEnding {
  if (file?.kind === 'result') return file;
  if (run.ending === 'aborted') return { kind: 'interrupted' };
  if (run.ending === 'timed-out') {
    return { kind: 'failed', problem: 'the turn timed out: it ran past `turn-timeout` with no result' };
  }
  const { failure, refusedCommands } = outcome;
  if (failure && failure.kind !== 'error') return failure;
  if (file) return file;

  const exit = run.signal ? `was ended by ${run.signal}` : `exited with ${run.exitCode}`;
  const parts = [`the agent ${run.ending === 'dismissed' ? 'stopped' : exit} and wrote no result file`];
  if (failure?.detail)
    parts.push(
      `${run.ending === 'dismissed' ? '' : 'its last words: '}${failure.detail.slice(-MAX_DETAIL_LENGTH)}`,
    );
  if (refusedCommands.length > 0) {
    parts.push(
      `it was not allowed to run ${refusedCommands.join(', ').slice(0, MAX_DETAIL_LENGTH)} (see \`allow-commands\`)`,
    );
  }
  return { kind: 'failed', problem: [...parts, ...(run.refusals ?? []).slice(0, MAX_REFUSALS)].join('; ') };
}
