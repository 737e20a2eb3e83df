import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { until } from './until.ts';

export const CLI_PATH = fileURLToPath(new URL('../../bin/agent-loop.cjs', import.meta.url));

export interface CliOptions {
  cwd?: string;
  /** Added to the machine's environment. Undefined removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface CliResult {
  stdout: string;
  stderr: string;
  /** Null when a signal ended it. */
  exitCode: number | null;
}

/** The built command, running in a process group of its own. */
export class CliProcess {
  stdout = '';
  stderr = '';
  readonly pid: number;
  readonly done: Promise<CliResult>;
  private hasEnded = false;

  constructor(args: string[], { cwd, env, input }: CliOptions) {
    const child = spawn(process.execPath, [CLI_PATH, ...args], { cwd, env, detached: true });
    if (child.pid === undefined) throw new Error(`agent-loop could not be started in ${cwd}`);
    this.pid = child.pid;
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        this[name] += text;
      });
    }
    // A command that ends without reading its input breaks the pipe.
    child.stdin.on('error', () => {}).end(input);
    this.done = new Promise((resolve) => {
      child.on('close', (exitCode) => {
        this.hasEnded = true;
        resolve({ stdout: this.stdout, stderr: this.stderr, exitCode });
      });
    });
  }

  /** Waits until either stream has shown this, and fails if the command ends first. */
  async waitFor(wanted: string | RegExp): Promise<void> {
    await until(() => {
      const output = `${this.stdout}\n${this.stderr}`;
      const isThere = typeof wanted === 'string' ? output.includes(wanted) : output.search(wanted) >= 0;
      if (!isThere && this.hasEnded)
        throw new Error(`agent-loop ended without printing ${wanted}:\n${output}`);
      return isThere;
    });
  }

  /** Signals the whole group, as a terminal does. */
  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<CliResult> {
    try {
      if (!this.hasEnded) process.kill(-this.pid, signal);
    } catch {
      // It ended a moment ago.
    }
    return this.done;
  }
}
