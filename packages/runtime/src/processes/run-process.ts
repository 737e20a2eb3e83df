import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { OutsideCallError } from '@agent-loop/core/internal';
import { afterTimeAwake } from '../machine/awake-timer.ts';
import { Capture } from './capture.ts';
import { endAfterOurDeath, endProcessGroup, endWithUs } from './process-group.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

interface ProcessOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  /** Without it, stdin is empty. */
  stdin?: string | Uint8Array | Readable;
  /** Counts time awake only. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** What asks it to stop. Default SIGTERM. */
  stopSignal?: 'SIGTERM' | 'SIGINT' | 'SIGHUP';
  /** Between that and SIGKILL. Default 2 s. */
  graceMs?: number;
  /** How much of the end of each stream is kept. Default 4 MiB. */
  maxCaptureBytes?: number;
  /** For a program that spends money: it is ended even if we are killed. That costs a second process. */
  diesWithUs?: boolean;
  /** The pid is also the id of the process group. */
  onStart?(pid: number): void;
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void;
}

export type ProcessRequest = ProcessOptions &
  ({ command: string; args?: readonly string[] } | { shell: string });

export interface ProcessResult {
  /** `missing`: the program is not there or cannot be run. A shell line says that with exit 127 instead. */
  ending: 'exited' | 'signalled' | 'timed-out' | 'aborted' | 'missing';
  /** Null unless it `exited`. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  /** Both streams, in the order of arrival. */
  output: string;
  /** The start of the output was dropped. */
  isCut: boolean;
  durationMs: number;
}

const DEFAULT_CAPTURE_BYTES = 4 * 1024 * 1024;
/** A daemon that left the group can hold our pipes open for ever. */
const DRAIN_MS = 1000;

/** Runs a program in a session of its own, so with no terminal. Nothing of its group outlives the call. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  if (request.signal?.aborted) return neverStarted('aborted');
  const [command, args] =
    'shell' in request ? ['/bin/sh', ['-c', request.shell]] : [request.command, request.args ?? []];
  let failure: NodeJS.ErrnoException;
  try {
    const child = spawn(command, args, { cwd: request.cwd, env: request.env, detached: true });
    if (child.pid !== undefined) return supervise(child, child.pid, request);
    failure = await new Promise((resolve) => child.once('error', resolve));
  } catch (error) {
    failure = error as NodeJS.ErrnoException;
  }
  if (!existsSync(request.cwd)) {
    throw new OutsideCallError(`cannot run ${command}: the folder ${request.cwd} is gone`, 'refused');
  }
  if (failure.code === 'ENOENT' || failure.code === 'EACCES') return neverStarted('missing');
  const isBusy = ['EAGAIN', 'EMFILE', 'ENFILE', 'ENOMEM'].includes(failure.code ?? '');
  throw new OutsideCallError(`cannot start ${command} (${failure.code})`, isBusy ? 'transient' : 'refused');
}

export function neverStarted(ending: 'aborted' | 'missing'): ProcessResult {
  const silence = { stdout: '', stderr: '', output: '', isCut: false };
  return { ending, exitCode: null, signal: null, durationMs: 0, ...silence };
}

async function supervise(
  child: ChildProcessWithoutNullStreams,
  pid: number,
  request: ProcessOptions,
): Promise<ProcessResult> {
  const started = performance.now();
  const forget = endWithUs(pid);
  const callOff = request.diesWithUs ? endAfterOurDeath(pid) : null;
  const captured = captureStreams(child, request);
  const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));
  // A program need not read its input.
  child.stdin.on('error', () => {});
  if (request.stdin instanceof Readable) request.stdin.pipe(child.stdin);
  else child.stdin.end(request.stdin);

  let stopReason: 'timed-out' | 'aborted' | undefined;
  let groupEnded: Promise<void> | undefined;
  function stop(reason: typeof stopReason): void {
    stopReason ??= reason;
    groupEnded ??= endProcessGroup(pid, request.graceMs, request.stopSignal);
  }
  const onAbort = (): void => stop('aborted');
  const cancelDeadline = afterTimeAwake(request.timeoutMs, () => stop('timed-out'));
  request.signal?.addEventListener('abort', onAbort);
  try {
    request.onStart?.(pid);
    await new Promise((resolve) => child.once('exit', resolve));
  } finally {
    cancelDeadline();
    request.signal?.removeEventListener('abort', onAbort);
    await (groupEnded ?? endProcessGroup(pid, request.graceMs));
    forget();
    callOff?.();
  }
  await drain(child, closed);

  const ending = stopReason ?? (child.signalCode ? 'signalled' : 'exited');
  return {
    ending,
    exitCode: ending === 'exited' ? child.exitCode : null,
    signal: child.signalCode,
    stdout: captured.stdout.text(),
    stderr: captured.stderr.text(),
    output: captured.output.text(),
    isCut: captured.output.isCut,
    durationMs: Math.round(performance.now() - started),
  };
}

function captureStreams(
  child: ChildProcessWithoutNullStreams,
  { maxCaptureBytes = DEFAULT_CAPTURE_BYTES, onOutput }: ProcessOptions,
): Record<'stdout' | 'stderr' | 'output', Capture> {
  const captured = {
    stdout: new Capture(maxCaptureBytes),
    stderr: new Capture(maxCaptureBytes),
    output: new Capture(maxCaptureBytes),
  };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      captured[stream].add(text);
      captured.output.add(text);
      onOutput?.(text, stream);
    });
  }
  return captured;
}

async function drain(child: ChildProcessWithoutNullStreams, closed: Promise<void>): Promise<void> {
  // setImmediate lets the event loop read what is already in the pipes, however late the timer ran.
  const timer = setTimeout(() => {
    setImmediate(() => {
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    });
  }, DRAIN_MS);
  await closed;
  clearTimeout(timer);
}
