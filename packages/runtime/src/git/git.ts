import { OutsideCallError, UsageError } from '@agent-loop/core/internal';
import { type Environment, type ProcessResult, runProcess } from '../processes/run-process.ts';
import { withoutPrompts } from './environment.ts';
import { gitFailure, nameOf } from './failures.ts';

export interface GitOptions {
  cwd: string;
  env: Environment;
  stdin?: string | Uint8Array;
  /** Default 10 minutes. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Set last, so they may name a repository or an index. */
  variables?: Environment;
  /** Starts git in place of `runProcess`, to contain it. */
  run?: typeof runProcess;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_MIB = 128;

/** Runs git and returns its stdout without the last newline. Any exit code but 0 is an error. */
export async function git(args: readonly string[], options: GitOptions): Promise<string> {
  const result = await tryGit(args, options);
  if (result.exitCode !== 0) throw gitFailure(args, result, options.env);
  return result.stdout.replace(/\n$/, '');
}

/** For a command whose exit code is an answer. It throws only when git did not get to give one. */
export async function tryGit(args: readonly string[], options: GitOptions): Promise<ProcessResult> {
  const result = await (options.run ?? runProcess)({
    ...options,
    command: 'git',
    args,
    // We read git's messages, so they must be in English.
    env: {
      ...withoutPrompts(options.env),
      LANGUAGE: 'en',
      GIT_ASKPASS: options.env.GIT_ASKPASS ?? '',
      ...options.variables,
    },
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    maxCaptureBytes: MAX_OUTPUT_MIB * 1024 * 1024,
  });
  const name = nameOf(args);
  if (result.ending === 'missing') throw new UsageError('git is not on PATH: install git 2.39 or later');
  if (result.ending === 'timed-out') throw new OutsideCallError(`${name} passed its deadline`, 'transient');
  if (result.ending !== 'exited') throw new OutsideCallError(`${name} was interrupted`, 'transient');
  if (result.isCut) throw new OutsideCallError(`${name} printed over ${MAX_OUTPUT_MIB} MiB`, 'refused');
  return result;
}

export function splitOnNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
