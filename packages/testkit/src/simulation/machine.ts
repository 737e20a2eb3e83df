import {
  assess,
  BrokenAgentError,
  driveHeadless,
  type ForgePorts,
  hashText,
  IssueAgenda,
  type Report,
  type Role,
} from '@agent-loop/core/internal';
import { MemoryStore } from '../memory/store.ts';
import { type AgentFiles, simulatedAgents } from './agents.ts';
import { faultyForge, mortalStore } from './faulty-ports.ts';
import { Life } from './life.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { simulatedWorkspace } from './workspace.ts';
import type { World } from './world.ts';

const INTERVAL_MS = 30 * SECOND;
const NOTED_EVENTS = [
  'turn-started',
  'turn-ended',
  'merge-ready',
  'waiting',
  'verdict-discarded',
  'claim-lost',
];

interface Disk extends AgentFiles {
  store: MemoryStore;
  runner: { id: string; clone: string };
}

/** A machine that keeps `agent-loop run` going: the real agenda, engine, loop and driver. */
export class Machine {
  life: Life | null = null;
  private disk: Disk;
  private starts = 0;

  constructor(
    private readonly world: World,
    private readonly name: string,
    private readonly roles: readonly Role[],
  ) {
    this.disk = this.newDisk();
    world.note(name, `takes the turns of ${roles.join(', ')}`);
    world.timeline.after(world.dice.oneOf([0, 0, 10 * SECOND]), () => this.start());
  }

  /** A replacement may have a clone of the same name, as each run of a workflow does. */
  private newDisk(): Disk {
    const own = `${this.name}-${this.starts}`;
    const runner = { id: hashText(own), clone: this.world.dice.oneOf([own, 'widgets']) };
    return { store: new MemoryStore(), worktrees: new Map(), results: new Map(), runner };
  }

  private restartLater(): void {
    const { dice, timeline } = this.world;
    this.life = null;
    timeline.after(dice.oneOf([SECOND, 20 * SECOND, 6 * MINUTE]), () => {
      const isReplaced = dice.chance(0.3);
      if (isReplaced) this.disk = this.newDisk();
      this.world.note(
        this.name,
        isReplaced ? `starts on a new machine, in ${this.disk.runner.clone}` : 'starts again',
      );
      this.start();
    });
  }

  private start(): void {
    const { world, disk, roles } = this;
    const { config, repo, dice } = world;
    const life = new Life(world, this.name, () => this.restartLater());
    this.life = life;
    const ports: ForgePorts = {
      forge: faultyForge(world, life),
      store: mortalStore(disk.store, life),
      workspace: simulatedWorkspace(world, life, disk.worktrees),
      clock: life,
      reporter: { report: (report) => this.hear(report) },
      notifier: { notify: async () => {} },
      leakScanner: { scan: async () => [] },
    };
    const agenda = new IssueAgenda(ports, {
      repo: repo.state.repository.name,
      defaultBranch: repo.state.repository.defaultBranch,
      runner: disk.runner,
      startId: String(++this.starts),
      assess: (snapshot, reading, options) =>
        assess(snapshot, reading, life.now(), { gaps: life.gaps(), ...options }),
      config,
      scope: {},
      intervalMs: INTERVAL_MS,
      isOneShot: false,
    });
    const options = {
      roles,
      intervalMs: INTERVAL_MS,
      parallel: dice.between(1, 2),
      dailyBudget: () => config.dailyBudget,
      isStopped: () => false,
    };
    driveHeadless(agenda, { ...ports, agents: simulatedAgents(world, life, disk) }, options).catch((error) =>
      error instanceof BrokenAgentError
        ? this.restartLater()
        : world.violate('crash', `${this.name} threw ${error.stack}`),
    );
  }

  private hear({ event, number, message }: Report): void {
    if (NOTED_EVENTS.includes(event)) this.world.note(this.name, `#${number} ${message}`);
    if (event === 'merge-ready') this.world.truth.noteReady(number ?? 0);
  }
}
