import { stripVTControlCharacters } from 'node:util';
import { type CommandRequest, type CommandResult, OutsideCallError } from '@agent-loop/core/internal';
import { scrubCredentials } from '../git/git.ts';
import { type ProcessRequest, runProcess } from '../processes/run-process.ts';
import { endOrphan, forgetCommand, noteCommand } from './orphans.ts';
import type { Site } from './site.ts';

const MAX_OUTPUT_BYTES = 32 * 1024;

export function runCommand(
  site: Site,
  { workdir, command, timeoutMs }: CommandRequest,
): Promise<CommandResult> {
  return runWithoutCredentials(site, { shell: command, cwd: workdir, timeoutMs, env: {} });
}

/** `request.env` is added to the environment without credentials. */
export async function runWithoutCredentials(site: Site, request: ProcessRequest): Promise<CommandResult> {
  await endOrphan(site, request.cwd);
  let noted: Promise<void> | undefined;
  const result = await runProcess({
    ...request,
    env: { ...site.envWithoutCredentials, ...request.env },
    signal: site.signal,
    maxCaptureBytes: MAX_OUTPUT_BYTES,
    onStart(pid) {
      // Without the note the command still runs; it only cannot be ended after a crash.
      noted = noteCommand(site, request.cwd, pid).catch(() => {});
    },
  });
  await noted;
  await forgetCommand(site, request.cwd);
  // Being asked to stop says nothing about the code, so it must not read as a failed gate.
  if (result.ending === 'aborted') throw new OutsideCallError('a command was interrupted', 'transient');
  const cutNotice = result.isCut ? '[earlier output was cut]\n' : '';
  return {
    passed: result.exitCode === 0,
    exitCode: result.exitCode,
    timedOut: result.ending === 'timed-out',
    output: cutNotice + plainOutput(site, result.output),
  };
}

export function plainOutput(site: Site, output: string): string {
  const plain = stripVTControlCharacters(output)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');
  return scrubCredentials(plain, site.env);
}
