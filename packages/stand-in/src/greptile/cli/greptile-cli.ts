import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Answer, type Call, installRelay } from './relay.ts';
import { type CliReview, reviewJson } from './review-json.ts';

const STATUS_EXITS = { COMPLETED: 0, IN_FLIGHT: 3, FAILED: 4, CANCELLED: 5 } as const;

interface CliRun {
  id: string;
  head: string;
  base: string;
  status: keyof typeof STATUS_EXITS;
  /** Null when the run failed. */
  result: Promise<CliReview | null>;
}

/** Gives the result of a run. The run is in flight until then. */
export type CliReviewScript = (run: {
  /** Counted from 1. */
  number: number;
  /** A file as the reviewed commit has it. */
  read(path: string): string;
}) => CliReview | null | Promise<CliReview | null>;

/** A stand-in for version 3 of the Greptile CLI. */
export interface GreptileCli {
  version: string;
  isSignedIn: boolean;
  /** The arguments of each call. */
  calls: string[];
  /** Each review that would have been paid for. */
  runs: CliRun[];
  /** Answers a call in place of the stand-in. It can still `perform` it, for what that does on the server. */
  intercept?(line: string, perform: () => Promise<Answer>): Answer | Promise<Answer> | undefined;
  close(): Promise<void>;
}

/** Puts an executable named `greptile` into the folder. */
export async function installGreptileCli(folder: string, script: CliReviewScript): Promise<GreptileCli> {
  const close = await installRelay(join(folder, 'greptile'), async (call) => {
    const line = call.args.join(' ');
    cli.calls.push(line);
    const perform = async (): Promise<Answer> => answer(cli, script, call);
    return cli.intercept?.(line, perform) ?? perform();
  });
  const cli: GreptileCli = { version: '3.6.0', isSignedIn: true, calls: [], runs: [], close };
  return cli;
}

function answer(cli: GreptileCli, script: CliReviewScript, call: Call): Answer | Promise<Answer> {
  const [command, subcommand, id] = call.args;
  if (command === '--version') return { exitCode: 0, stdout: `${cli.version}\n` };
  if (command === 'whoami') {
    const stdout = cli.isSignedIn
      ? 'Signed in as operator@example.invalid\n'
      : 'Not signed in. Run `greptile login`.\n';
    return { exitCode: 0, stdout };
  }
  if (command !== 'review' || !call.args.includes('--json'))
    return { exitCode: 2, stderr: 'error: unknown command\n' };
  if (!cli.isSignedIn)
    return failure('not signed in. Set GREPTILE_API_KEY or run `greptile login --api-key`.');
  if (subcommand === 'status') return status(cli, git(call, 'rev-parse', 'HEAD').trim());
  if (subcommand !== 'show') return review(cli, script, call);
  const run = cli.runs.find((each) => each.id === id);
  return run ? show(run) : failure('review not found');
}

function review(cli: GreptileCli, script: CliReviewScript, call: Call): Answer | Promise<Answer> {
  const baseName = call.args.includes('-b') ? call.args[call.args.indexOf('-b') + 1] : undefined;
  const head = git(call, 'rev-parse', 'HEAD').trim();
  const base = git(call, 'merge-base', baseName ?? 'origin/HEAD', head).trim();
  if (base === '') return failure(`could not find base branch ${baseName}`);
  if (base === head)
    return failure(`there are no committed code changes to review against ${baseName ?? 'main'}`);

  for (const other of cli.runs)
    if (other.head === head && other.status === 'IN_FLIGHT') other.status = 'CANCELLED';
  const number = cli.runs.length + 1;
  const read = (path: string): string => git(call, 'show', `${head}:${path}`);
  const result = Promise.resolve(script({ number, read })).then((outcome) => {
    if (run.status === 'IN_FLIGHT') run.status = outcome ? 'COMPLETED' : 'FAILED';
    return outcome;
  });
  const run: CliRun = { id: randomUUID(), head, base, status: 'IN_FLIGHT', result };
  cli.runs.push(run);
  return show(run);
}

async function show(run: CliRun): Promise<Answer> {
  const result = await run.result;
  if (run.status === 'CANCELLED') return { exitCode: 1, stderr: 'This review was cancelled.\n' };
  if (!result) return failure(`review failed\n  Open this review again with: greptile review show ${run.id}`);
  const stderr = (result.warnings ?? []).map((warning) => `warning: ${warning}\n`).join('');
  return { exitCode: 0, stdout: reviewJson(result), stderr };
}

/** Like the real one, it goes by the commit alone, whatever the base was. */
function status(cli: GreptileCli, commit: string): Answer {
  const run = cli.runs.findLast(({ head }) => head === commit);
  const facts = {
    status: run?.status ?? null,
    runId: run?.id ?? null,
    baseSha: run?.base ?? null,
    headSha: run?.head ?? null,
  };
  return {
    exitCode: run ? STATUS_EXITS[run.status] : 1,
    stdout: `${JSON.stringify({ commit, ...facts })}\n`,
  };
}

function failure(message: string): Answer {
  return { exitCode: 1, stderr: `error: ${message}\n` };
}

/** Empty when git has no answer. */
function git({ cwd }: Call, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  try {
    return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  } catch {
    return '';
  }
}
