import { stripVTControlCharacters } from 'node:util';
import { type CommandRequest, type CommandResult, OutsideCallError } from '@agent-loop/core/internal';
import { transcribeGate } from '../agents/transcripts/open-transcripts.ts';
import { runContained } from '../contain/run-contained.ts';
import type { Access } from '../contain/sandbox.ts';
import { scrubCredentials } from '../git/failures.ts';
import type { ProcessRequest } from '../processes/run-process.ts';
import type { Clone } from './clone.ts';
import { endOrphan, forgetCommand, noteCommand } from './orphans.ts';

const MAX_OUTPUT_BYTES = 32 * 1024;

export const REMEMBERED: CommandResult = {
  passed: true,
  exitCode: 0,
  timedOut: false,
  output: '',
  wasRemembered: true,
};

export function runCommand(
  clone: Clone,
  { workdir, command, timeoutMs, isGate }: CommandRequest,
  access?: Access,
): Promise<CommandResult> {
  const run = (onOutput?: (text: string) => void): Promise<CommandResult> =>
    runWithoutCredentials(clone, { shell: command, cwd: workdir, timeoutMs, env: {}, onOutput }, access);
  return isGate ? transcribeGate({ workdir, command }, run) : run();
}

/** `request.env` is added to the environment without credentials. */
export async function runWithoutCredentials(
  clone: Clone,
  request: ProcessRequest,
  access?: Access,
): Promise<CommandResult> {
  await endOrphan(clone, request.cwd);
  let noted: Promise<void> | undefined;
  const result = await runContained(
    clone.sandbox,
    {
      ...request,
      env: { ...clone.envWithoutCredentials, ...request.env },
      signal: clone.signal,
      maxCaptureBytes: MAX_OUTPUT_BYTES,
      onStart(pid) {
        // Without the note the command still runs; it only cannot be ended after a crash.
        noted = noteCommand(clone, request.cwd, pid).catch(() => {});
      },
    },
    access,
  );
  await noted;
  await forgetCommand(clone, request.cwd);
  // Being asked to stop says nothing about the code, so it must not read as a failed gate.
  if (result.ending === 'aborted') throw new OutsideCallError('a command was interrupted', 'transient');
  const cutNotice = result.isCut ? '[earlier output was cut]\n' : '';
  const refusals = result.exitCode === 0 ? [] : (result.refusals ?? []).map((refusal) => `\n[${refusal}]`);
  return {
    passed: result.exitCode === 0,
    exitCode: result.exitCode,
    timedOut: result.ending === 'timed-out',
    output: cutNotice + plainOutput(clone, result.output + refusals.join('')),
  };
}

export function plainOutput(clone: Clone, output: string): string {
  const plain = stripVTControlCharacters(output)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');
  return scrubCredentials(plain, clone.env);
}
