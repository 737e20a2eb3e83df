import { existsSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { type Adapter, isAllowedLine, type TurnRequest } from '@agent-loop/core/internal';
import type { ProcessRequest, ProcessResult } from '../processes/run-process.ts';
import type { LineSplitter } from './lines.ts';
import type { AgentRun } from './run-agent.ts';

/** Time for a tool that was told to stop to end the commands that it started. */
const WIND_DOWN_MS = 1000;

interface Setting {
  request: TurnRequest;
  /** The tool's stdout. */
  lines: LineSplitter;
  start(changes: Partial<ProcessRequest>): Promise<ProcessResult>;
  signal?: AbortSignal;
  markStarted(): void;
}

/** Runs a tool while its adapter talks to it. Such a tool outlives its turn, so it is ended afterwards. */
export async function runDialogue(
  converse: NonNullable<Adapter['converse']>,
  { request, lines, start, signal, markStarted }: Setting,
): Promise<AgentRun> {
  const stdin = new PassThrough();
  const heard = new PassThrough({ objectMode: true });
  lines.listen((line) => heard.writable && heard.write(line));
  const dismissal = new AbortController();
  const onStop = (listener: () => void): void => signal?.addEventListener('abort', listener);
  onStop(() => setTimeout(() => dismissal.abort(), WIND_DOWN_MS).unref());
  if (signal?.aborted) dismissal.abort();

  const allowed = [...request.allowedCommands, `cd ${request.workdir}`];
  const told = converse(request, {
    lines: heard,
    send: (line) => void stdin.write(`${line}\n`),
    markStarted,
    mayRun: (line) => isAllowedLine(line, allowed),
    hasResult: () => existsSync(request.env.AGENT_LOOP_RESULT ?? ''),
    onStop,
  }).finally(() => dismissal.abort());
  const run = await start({ stdin, signal: dismissal.signal }).finally(() => heard.end());
  const ending = signal?.aborted ? 'aborted' : run.ending === 'aborted' ? 'dismissed' : run.ending;
  return { ...run, ending, told: await told };
}
