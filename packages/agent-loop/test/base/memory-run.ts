// `run` in memory and in virtual time, with stand-ins for git, the gates and the agents. It can be cut off at a write.
import {
  type Brief,
  type Config,
  configOf,
  driveHeadless,
  IssueAgenda,
  type Notification,
  parseConfig,
  UNKNOWN_SPEND,
} from '@agent-loop/core/internal';
import { assessBy, MemoryRepo, MemoryStore, Timeline } from '@agent-loop/testkit/internal';

const INTERVAL_MS = 10_000;
const WRITE_MS = 100;
const GATE_MS = 20_000;
const GIVE_UP_MS = 3_600_000;
const FORGE_WRITES = ['apply', 'createIssue', 'linkIssue', 'editPull', 'postReview'];

type Files = Record<string, string | null>;

export interface Setting {
  block: string;
  files?: Files;
  /** The only issues to work on. */
  only?: number[];
  /** The agent's result, and the files that it writes. */
  answer(brief: Brief): { result: object; files?: Files };
  passes?(tree: Files): boolean;
}

/** The process dies after this many writes. Its successor has the same disk, or is on another machine. */
export interface Cut {
  after: number;
  isMoved: boolean;
}

const newDisk = (name: string) => ({
  store: new MemoryStore(),
  runner: { id: name.repeat(16), clone: name },
  heads: new Map<string, string>(),
  results: new Map<string, object>(),
});

export class MemoryRun {
  readonly timeline = new Timeline();
  readonly repo: MemoryRepo;
  readonly config: Config;
  readonly tasks: string[] = [];
  /** The worktree of each run of a gate. */
  readonly gateRuns: string[] = [];
  /** By id, as each is sent once. */
  readonly notifications = new Map<string, Notification>();
  readonly printed: string[] = [];
  /** Those that were made while `isCounting`. */
  writes = 0;
  isCounting = true;
  private failure: unknown;

  constructor(
    private readonly setting: Setting,
    readonly cut: Cut = { after: Infinity, isMoved: false },
  ) {
    const block = `## Agent loop\nci-grace: 0s\nturn-timeout: 1m\n${setting.block}\n`;
    this.repo = new MemoryRepo(this.timeline, { files: { 'AGENTS.md': block, ...setting.files } });
    this.config = configOf(parseConfig(block));
    this.timeline.after(0, () => this.start(newDisk('a'), 'first'));
  }

  /** Lets time pass until it is so, and then long enough for any write that is left. */
  async until(isSo: () => unknown): Promise<void> {
    await this.timeline.runFor(GIVE_UP_MS, () => Boolean(this.failure || isSo()));
    await this.pass(4 * INTERVAL_MS);
    if (!isSo()) throw new Error(`This never became true: ${isSo}\n${this.printed.join('\n')}`);
  }

  async pass(ms: number): Promise<void> {
    await this.timeline.runFor(ms, () => Boolean(this.failure));
    if (this.failure) throw this.failure;
  }

  private start(disk, startId: string): void {
    const { repo, timeline, config, cut } = this;
    let isDead = false;
    const unlessDead = (): Promise<void> => new Promise((resolve) => isDead || resolve());
    const sleep = (ms: number) => new Promise((wake) => timeline.after(ms, () => unlessDead().then(wake)));
    const mortal = (port, names: string[]) => {
      const wrapped = names.map((name) => [
        name,
        async (...args) => {
          await (port === disk.store ? unlessDead() : sleep(WRITE_MS));
          const outcome = await port[name](...args);
          if (this.isCounting && ++this.writes === cut.after) {
            isDead = true;
            this.printed.push(`KILLED after ${name} ${JSON.stringify(args[0]).slice(0, 200)}`);
            timeline.after(1000, () => this.start(cut.isMoved ? newDisk('b') : disk, 'second'));
          }
          return unlessDead().then(() => outcome);
        },
      ]);
      return Object.assign(Object.create(port), Object.fromEntries(wrapped));
    };
    const ports = {
      forge: mortal(repo.forge(), FORGE_WRITES),
      // Another machine sees no record, so a cut after one would be the last cut again.
      store: mortal(disk.store, cut.isMoved ? [] : ['write', 'delete']),
      workspace: mortal(this.workspace(disk.heads, sleep), ['push']),
      agents: mortal(this.agents(disk), ['launch']),
      notifier: mortal({ notify: async (sent) => void this.notifications.set(sent.id, sent) }, ['notify']),
      clock: { now: () => timeline.now(), gaps: () => [], addGap() {}, sleep },
      reporter: { report: ({ message }) => this.printed.push(message) },
      leakScanner: { scan: async () => [] },
    };
    const agenda = new IssueAgenda(ports, {
      repo: repo.state.repository.name,
      defaultBranch: 'main',
      runner: disk.runner,
      startId,
      config,
      assess: assessBy(ports.clock),
      scope: { only: this.setting.only },
      intervalMs: INTERVAL_MS,
      isOneShot: false,
    });
    const limits = { intervalMs: INTERVAL_MS, dailyBudget: () => config.dailyBudget, isStopped: () => false };
    driveHeadless(agenda, ports, limits).catch((error) => (this.failure = error));
  }

  /** A worktree is its name and a commit. */
  private workspace(heads: Map<string, string>, sleep) {
    const { repo, setting } = this;
    const { commits } = repo.state;
    return {
      async prepare({ name, branches, commit, merge, mergeAt }) {
        const start = commit ?? branches.map((branch) => repo.head(branch)).find(Boolean);
        heads.set(name, merge ? commits.add([start, mergeAt ?? repo.head(merge)]) : start);
        return { kind: 'ready', workdir: name, start, conflicts: [] };
      },
      run: async ({ workdir }) => {
        this.gateRuns.push(workdir);
        await sleep(GATE_MS);
        const passed = setting.passes(commits.tree(heads.get(workdir)));
        return { passed, exitCode: Number(!passed), timedOut: false, output: 'checked' };
      },
      commit: async ({ workdir }) => ({ kind: 'committed', head: heads.get(workdir) }),
      async push({ commit, branch }) {
        if (!commits.contains(commit, repo.head(branch) ?? commit)) return { kind: 'behind' };
        repo.state.moveBranch(branch, commit);
        return { kind: 'pushed' };
      },
      diff: async () => 'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-old\n+new\n',
      remove: async () => 'removed',
    };
  }

  private agents({ heads, results }) {
    const recover = async ({ id }) => ({
      ending: results.has(id) ? { kind: 'result', result: results.get(id) } : { kind: 'interrupted' },
      spend: UNKNOWN_SPEND,
      durationMs: 0,
      refusedCommands: [],
    });
    return {
      nameFor: () => 'agent',
      recover,
      launch: (brief: Brief) => {
        const { result, files } = this.setting.answer(brief);
        if (files) heads.set(brief.workdir, this.repo.state.commits.add([heads.get(brief.workdir)], files));
        this.tasks.push(brief.task);
        results.set(brief.id, result);
        return recover(brief);
      },
    };
  }
}
