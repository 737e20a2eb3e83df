import { OutsideCallError, type OutsideFailure, UsageError } from '@agent-loop/core/internal';
import { type Environment, type ProcessResult, runProcess } from '../processes/run-process.ts';
import { forgeTokensIn } from '../processes/without-credentials.ts';
import { withoutPrompts } from './environment.ts';

export interface GitOptions {
  cwd: string;
  env: Environment;
  stdin?: string;
  /** Default 10 minutes. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Set last, so they may name a repository or an index. */
  variables?: Environment;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_MIB = 128;

const SIGN_IN_NEEDED =
  /Authentication failed|could not read (Username|Password)|Permission denied \(|Permission to \S+ denied|Host key verification failed|returned error: 40[13]|Repository not found/i;
const WORTH_A_RETRY =
  /Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|closed|timed out)|timed out|unreachable|No route to host|hung up|early EOF|unexpected disconnect|RPC failed|Empty reply|returned error: (5\d\d|429|408)|Internal Server Error|unable to access '[^']*': (?!The requested URL|SSL certificate|server certificate)|\.lock': File exists/i;

/** Runs git and returns its stdout without the last newline. Any exit code but 0 is an error. */
export async function git(args: readonly string[], options: GitOptions): Promise<string> {
  const result = await tryGit(args, options);
  if (result.exitCode !== 0) throw gitFailure(args, result, options.env);
  return result.stdout.replace(/\n$/, '');
}

/** For a command whose exit code is an answer. It throws only when git did not get to give one. */
export async function tryGit(args: readonly string[], options: GitOptions): Promise<ProcessResult> {
  const result = await runProcess({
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

export function gitFailure(
  args: readonly string[],
  result: ProcessResult,
  env: Environment,
): OutsideCallError {
  const lines = result.stderr.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0] ?? `exit ${result.exitCode}`;
  const failure = kindOf(result.stderr);
  const fix = failure === 'credentials' ? '; make `git push` work in the checkout without a prompt' : '';
  const message = `${nameOf(args)} failed: ${cause.replace(/^(fatal|error): /, '')}${fix}`;
  return new OutsideCallError(scrubCredentials(message, env), failure);
}

export function scrubCredentials(text: string, env: Environment): string {
  const withoutLogins = text.replace(/:\/\/[^\s/]{1,1000}@/g, '://***@');
  return forgeTokensIn(env).reduce((rest, token) => rest.replaceAll(token, '***'), withoutLogins);
}

function kindOf(stderr: string): OutsideFailure {
  if (SIGN_IN_NEEDED.test(stderr)) return 'credentials';
  return WORTH_A_RETRY.test(stderr) ? 'transient' : 'refused';
}

function nameOf(args: readonly string[]): string {
  return `git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? ''}`.trim();
}
