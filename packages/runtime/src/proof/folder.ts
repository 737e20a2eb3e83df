// One folder takes every tree in turn, so that an install which records its own path always leads to the
// tree under test. It starts empty for each proof, and each run finds it as the set-up left it.
import { basename, join } from 'node:path';
import { type CheckRun, isManifest, onlyFetches, type TreeSetUp } from '@agent-loop/core/internal';
import { git, splitOnNul } from '../git/git.ts';
import { runCommand } from '../workspace/commands.ts';
import { inMirror } from '../workspace/mirror.ts';
import { remove } from '../workspace/prepare.ts';
import { updateRecord } from '../workspace/record.ts';
import { exists } from '../workspace/repository-files.ts';
import { inWorktree, patternFor, type Worktree, type WorktreeFolder } from '../workspace/worktree.ts';
import { checkOut } from './check-out.ts';
import { outputCleaner } from './output.ts';
import { commitOf, type Tree } from './trees.ts';

const DEPENDENCIES = /^(?:node_modules|\.?venv|vendor|__pycache__|.*\.egg-info)$/;

export interface RunOptions {
  /** In place of the set-up's. */
  timeoutMs?: number;
  /** Do not rely on an install that was made for another tree. */
  needsOwnInstall?: boolean;
}

interface Current {
  tree: Tree;
  worktree: Worktree;
  /** Untracked paths that the install made, when they can serve another tree. */
  reusable: string[] | null;
  isInstallReused: boolean;
  /** All that was untracked after the set-up. */
  made: string[];
  failure: { step: string; output: string } | null;
  isUsed: boolean;
}

export class ProofFolder {
  private current: Current | undefined;

  constructor(
    private readonly place: WorktreeFolder,
    private readonly setUp: TreeSetUp,
  ) {}

  async run(tree: Tree, command: string, options: RunOptions = {}): Promise<CheckRun> {
    const isThere =
      this.current?.tree.id === tree.id && !(options.needsOwnInstall && this.current.isInstallReused);
    const current = this.current && isThere ? this.current : await this.switchTo(tree, options);
    if (current.isUsed) await this.undoLastRun(current);
    current.isUsed = true;
    const run = await this.runIn(this.place.workdir, `${await this.pythonPath()}${command}`, options);
    // A command that takes in the failed step answers for it.
    const { failure } = current;
    if (failure === null || run.exitCode === 0 || command.includes(failure.step)) return run;
    return {
      ...run,
      isSetUp: false,
      output: `$ ${failure.step}\n${failure.output}\n$ ${command}\n${run.output}`,
    };
  }

  async runIn(workdir: string, command: string, options: RunOptions = {}): Promise<CheckRun> {
    const { clone } = this.place;
    const started = performance.now();
    const timeoutMs = Math.min(options.timeoutMs ?? Number.POSITIVE_INFINITY, this.setUp.timeoutMs);
    const { install, preGate, ownCommands = [] } = this.setUp;
    const access = {
      isAgentsCommand: true,
      ownCommands: [install, preGate, ...ownCommands].flatMap((own) => own ?? []),
    };
    const { exitCode, timedOut, output } = await runCommand(clone, { workdir, command, timeoutMs }, access);
    const durationMs = Math.round(performance.now() - started);
    const clean = await outputCleaner(clone, workdir, this.current?.worktree.record.copied ?? []);
    return { exitCode, timedOut, output: clean(output), durationMs, isSetUp: true };
  }

  async close(): Promise<void> {
    if (this.current) await remove(this.place, 'discard');
  }

  private async switchTo(tree: Tree, { needsOwnInstall }: RunOptions): Promise<Current> {
    const { place, setUp, current: last } = this;
    const kept =
      last && !needsOwnInstall && (await this.hasSameManifests(last.tree, tree)) ? last.reusable : null;
    if (last)
      await updateRecord(last.worktree, { installed: [...(kept ?? []), ...(await this.buildCaches())] });
    else await remove(place, 'discard');
    const worktree = await checkOut(place, await commitOf(place.clone, tree), setUp.copyFiles);
    const isInstallReused = kept !== null;
    const current: Current = {
      tree,
      worktree,
      reusable: kept,
      isInstallReused,
      made: [],
      failure: null,
      isUsed: false,
    };
    this.current = current;

    if (setUp.install !== null && !isInstallReused && (await this.step(current, setUp.install))) {
      const before = [...worktree.record.copied, ...worktree.record.installed];
      const made = (await this.untracked()).filter((path) => !before.some((other) => other.startsWith(path)));
      const isReusable =
        onlyFetches(setUp.install) &&
        made.every((path) => DEPENDENCIES.test(basename(path)) || isManifest(path));
      current.reusable = isReusable ? made.filter((path) => basename(path) !== '__pycache__') : null;
    }
    if (setUp.preGate !== null && current.failure === null) await this.step(current, setUp.preGate);
    // A build may rewrite tracked files. The index remembers them as it left them.
    if (setUp.install !== null || setUp.preGate !== null) await git(['add', '--update'], inWorktree(place));
    current.made = await this.untracked();
    return current;
  }

  private async step(current: Current, step: string): Promise<boolean> {
    const { exitCode, output } = await this.runIn(this.place.workdir, step);
    if (exitCode !== 0) current.failure = { step, output };
    return exitCode === 0;
  }

  private async undoLastRun({ made }: Current): Promise<void> {
    const spared = [...made, ...(await this.buildCaches())].map((path) => `-e${patternFor(path)}`);
    await git(['checkout-index', '--all', '--force', '--index'], inWorktree(this.place));
    await git(['clean', '-ffdqx', ...spared], inWorktree(this.place));
  }

  private async untracked(): Promise<string[]> {
    return splitOnNul(await git(['ls-files', '--others', '--directory', '-z'], inWorktree(this.place)));
  }

  /** Cargo knows what is stale in its folder, and building every dependency again would take minutes. */
  private async buildCaches(): Promise<string[]> {
    return (await exists(join(this.place.workdir, 'Cargo.toml'))) ? ['target/'] : [];
  }

  private async hasSameManifests(one: Tree, other: Tree): Promise<boolean> {
    if (!this.current?.reusable) return false;
    const names = await git(
      ['diff-tree', '-r', '--name-only', '-z', one.id, other.id],
      inMirror(this.place.clone),
    );
    return !splitOnNul(names).some(isManifest);
  }

  /** With no install of its own, Python would import the project from where the user has installed it. */
  private async pythonPath(): Promise<string> {
    if (this.setUp.install !== null) return '';
    for (const manifest of ['pyproject.toml', 'setup.py', 'setup.cfg']) {
      if (await exists(join(this.place.workdir, manifest))) {
        // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
        return 'export PYTHONPATH="$PWD/src:$PWD${PYTHONPATH:+:$PYTHONPATH}"\n';
      }
    }
    return '';
  }
}
