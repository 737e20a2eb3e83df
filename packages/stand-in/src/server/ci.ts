import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type NewCheck, setCheck, updateRun } from './state/checks.ts';
import { canMerge } from './state/pulls.ts';
import type { CheckRunRecord, PullRecord } from './state/records.ts';
import type { RepoState } from './state/repo-state.ts';

export interface CiOptions extends Pick<NewCheck, 'name' | 'workflow'> {
  /** Runs through the shell in a checkout of the head. Its exit code decides the check. */
  command: string;
  env?: Record<string, string>;
  /** Leaves each run queued until `release()`. */
  manual?: boolean;
  onResult?(run: CheckRunRecord): void;
}

/** A stand-in for Actions: one job for each new head of a pull request, and for each rerun. */
export class Ci {
  private readonly queued: CheckRunRecord[] = [];
  private readonly ours = new Set<number>();
  private readonly running = new Map<Promise<void>, () => void>();

  constructor(
    private readonly repo: RepoState,
    private readonly options: CiOptions,
  ) {
    repo.events.on('pull-opened', this.onHead).on('pull-head', this.onHead).on('rerun', this.onRerun);
  }

  /** Starts the queued runs, and resolves when every run has ended. */
  async release(): Promise<void> {
    for (const run of this.queued.splice(0)) this.start(run);
    await this.idle();
  }

  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running.keys());
  }

  async stop(): Promise<void> {
    this.repo.events.off('pull-opened', this.onHead).off('pull-head', this.onHead).off('rerun', this.onRerun);
    for (const kill of this.running.values()) kill();
    await this.idle();
  }

  private readonly onHead = (pull: PullRecord): void => {
    // GitHub starts no `pull_request` workflow for a head that conflicts.
    if (!canMerge(this.repo, pull)) return;
    const { name, workflow } = this.options;
    const run = setCheck(this.repo, pull.head, { name, workflow, status: 'queued' });
    this.ours.add(run.suite.id);
    this.enqueue(run);
  };

  private readonly onRerun = (run: CheckRunRecord): void => {
    if (this.ours.has(run.suite.id)) this.enqueue(run);
  };

  private enqueue(run: CheckRunRecord): void {
    if (this.options.manual) this.queued.push(run);
    else this.start(run);
  }

  private start(run: CheckRunRecord): void {
    updateRun(this.repo, run, { status: 'in_progress' });
    const home = mkdtempSync(`${this.repo.git.path}-ci-`);
    const checkout = join(home, 'checkout');
    mkdirSync(checkout);
    this.repo.git.run(['read-tree', '--reset', '-u', run.suite.commit], {
      env: { GIT_INDEX_FILE: join(home, 'index'), GIT_WORK_TREE: checkout },
    });
    const job = spawn(this.options.command, {
      shell: true,
      detached: true,
      cwd: checkout,
      env: { PATH: process.env.PATH, HOME: home, CI: 'true', ...this.options.env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let log = `Run ${this.options.command}\n`;
    for (const stream of [job.stdout, job.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        log += text;
      });
    }
    const ended = new Promise<number | null>((resolve) => job.on('close', resolve)).then((exitCode) => {
      if (exitCode !== 0) log += `##[error]Process completed with exit code ${exitCode}.\n`;
      updateRun(this.repo, run, { conclusion: exitCode === 0 ? 'success' : 'failure', log });
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
      this.running.delete(ended);
      this.options.onResult?.(run);
    });
    this.running.set(ended, () => {
      const isAlive = job.exitCode === null && job.signalCode === null;
      if (isAlive && job.pid !== undefined) process.kill(-job.pid, 'SIGKILL');
    });
  }
}
