import { type CheckRun, outcomeOf } from '@agent-loop/core/internal';
import type { Clone } from '../workspace/clone.ts';
import type { ProofFolder, RunOptions } from './folder.ts';
import { type Results, runsSchema } from './results.ts';
import type { Tree } from './trees.ts';

/** A change to the machine may mend these, so they are not kept. */
const MACHINE_TROUBLE = ['timed-out', 'not-started', 'not-set-up'];

/** Runs commands in trees, and keeps what they did. */
export class Runner {
  constructor(
    readonly clone: Clone,
    readonly folder: ProofFolder,
    readonly results: Results,
  ) {}

  async keptRuns(tree: Tree, command: string): Promise<CheckRun[]> {
    return (await this.results.read([tree.id, command], runsSchema)) ?? [];
  }

  async keep(tree: Tree, command: string, runs: CheckRun[]): Promise<void> {
    if (runs.some((run) => MACHINE_TROUBLE.includes(outcomeOf(run)))) return;
    await this.results.write([tree.id, command], runs);
  }

  /** The kept result, or else a new one. */
  async once(tree: Tree, command: string, options?: RunOptions): Promise<CheckRun> {
    const [kept] = await this.keptRuns(tree, command);
    if (kept) return kept;
    const run = await this.folder.run(tree, command, options);
    await this.keep(tree, command, [run]);
    return run;
  }
}

/** How long a command may take in a tree that could make it hang, given what it took on the head. */
export function patienceFor({ durationMs }: Pick<CheckRun, 'durationMs'>): number {
  return 30_000 + 10 * durationMs;
}
