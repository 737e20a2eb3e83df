// Scripted ports in memory. All that changes the disk or the forge is an event, so any moment can be set up again.
import { setImmediate } from 'node:timers/promises';
import {
  MemoryRepo,
  MemoryStore,
  postVerdict,
  scriptedBot,
  VirtualClock,
} from '@agent-loop/testkit/internal';

/** Ids are made from the time, so it must move. */
const STEP_MS = 300;
const SPEND = { dollars: 0.25, tokens: 1000, isEstimate: false };
const DIFF = 'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-old\n+new\n';

export class Stage {
  readonly clock = new VirtualClock();
  readonly store = new MemoryStore();
  readonly repo: MemoryRepo;
  readonly events = [];
  readonly reports = [];
  /** The heads that were pushed, in order. */
  readonly heads: string[] = [];
  readonly commits: string[] = [];
  private isDirty = false;

  constructor(readonly story) {
    const files = { 'AGENTS.md': story.block, '.github/workflows/ci.yml': '' };
    this.repo = new MemoryRepo(this.clock, { files });
    if (story.command === 'run') this.repo.createIssue({ title: 'Greet people', body: '- It greets' });
    else this.arrive(this.repo.pull(this.repo.openPull({ branch: 'feature' })).head);
  }

  /** The task of each turn that an agent has finished. */
  tasks(): string[] {
    return this.events.flatMap(({ task }) => task ?? []);
  }

  async happen(event) {
    const { repo } = this;
    this.clock.advance(event.at - this.clock.now());
    this.events.push({ at: this.clock.now(), ...event });
    if (event.write) await this.store.write(event.write, event, event.value);
    if (event.delete) await this.store.delete(event.delete);
    if (event.task) this.isDirty = ['implement', 'address', 'fix'].includes(event.task);
    if (event.commitOn) {
      this.commits.push(repo.state.commits.add([event.commitOn]));
      this.isDirty = false;
    }
    if (event.push) {
      repo.state.moveBranch(event.branch, event.push);
      this.arrive(event.push);
    }
    if (event.effect?.body?.startsWith(scriptedBot.trigger)) {
      const outcome = await repo.forge().apply(event.effect);
      const { number, head } = repo.pull(event.effect.number);
      postVerdict(repo, number, head, head === this.heads[0] ? ['P1'] : []);
      return outcome;
    }
    return event.effect && repo.forge().apply(event.effect);
  }

  private arrive(head: string): void {
    if (!this.heads.includes(head)) this.heads.push(head);
    this.repo.setCheck(head, { conclusion: 'success' });
  }

  ports() {
    const { repo, store, clock, story } = this;
    const happen = (event) => this.happen({ at: clock.now() + STEP_MS, ...event });
    const launchOf = (ending) => ({ ending, spend: SPEND, durationMs: 0, refusedCommands: [] });
    const ran = (passed) => ({ passed, exitCode: Number(!passed), timedOut: false, output: 'checked' });
    const newest = () => this.commits.at(-1) ?? this.heads.at(-1) ?? repo.head();
    return {
      forge: { ...repo.forge(), apply: (effect) => happen({ effect }) },
      store: {
        read: (key, format) => store.read(key, format),
        list: (prefix) => store.list(prefix),
        lock: (key) => store.lock(key),
        write: (key, { version }, value) => happen({ write: key, version, value }),
        delete: (key) => happen({ delete: key }),
      },
      workspace: {
        async prepare({ name, branches, commit }) {
          const start = commit ?? branches.map((branch) => repo.head(branch)).find(Boolean);
          return { kind: 'ready', workdir: name, start, conflicts: [] };
        },
        install: async () => ran(true),
        run: async () => ran(this.commits.length !== story.failingCommit),
        commit: async () => {
          if (this.isDirty) await happen({ commitOn: newest() });
          return { kind: 'committed', head: newest() };
        },
        push: ({ commit, branch }) => happen({ push: commit, branch }).then(() => ({ kind: 'pushed' })),
        diff: async () => DIFF,
        remove: async () => 'removed',
      },
      agents: {
        nameFor: () => 'agent',
        launch: async (brief) => {
          const result = story.answer(brief, this);
          await happen({ task: brief.task, brief: brief.id, result });
          return launchOf({ kind: 'result', result });
        },
        recover: async ({ id }) => {
          const result = this.events.findLast(({ brief }) => brief === id)?.result;
          return launchOf(result ? { kind: 'result', result } : { kind: 'interrupted' });
        },
      },
      clock: {
        now: () => clock.now(),
        gaps: () => [],
        addGap() {},
        // Time moves only once all that can happen at once has happened.
        sleep: (ms) => setImmediate().then(() => clock.advance(ms)),
      },
      reporter: { report: (report) => this.reports.push(report) },
      notifier: { notify: async () => {} },
      leakScanner: { scan: async () => [] },
    };
  }
}
