import {
  BrokenAgentError,
  type DriveOptions,
  type ForgePorts,
  hashText,
  type Report,
  type Runner,
  type TurnPorts,
} from '@agent-loop/core/internal';
import { MemoryStore } from '../memory/store.ts';
import { type AgentFiles, simulatedAgents } from './agents.ts';
import { faultyForge, mortalStore } from './faulty-ports.ts';
import { Life } from './life.ts';
import { simulatedProver } from './prover.ts';
import { MINUTE, SECOND } from './timeline.ts';
import { simulatedWorkspace } from './workspace.ts';
import type { World } from './world.ts';

export const INTERVAL_MS = 30 * SECOND;
const NOTED_EVENTS = [
  'turn-started',
  'turn-ended',
  'merge-ready',
  'waiting',
  'verdict-discarded',
  'claim-lost',
  'called-off',
  'fallback',
];

interface Disk extends AgentFiles {
  store: MemoryStore;
  runner: Runner;
}

/** What one start of a command is given. */
interface Start {
  ports: ForgePorts & TurnPorts;
  life: Life;
  runner: Runner;
  startId: string;
  options: DriveOptions;
}

export interface Command {
  name: 'run' | 'pr review' | 'greploop';
  /** Resolves when the command has ended for good. */
  start(start: Start): Promise<void>;
}

/** A machine that starts one command again after every crash, on the same disk or on a new one. */
export class Machine {
  life: Life | null = null;
  hasEnded = false;
  private disk: Disk;
  private starts = 0;

  constructor(
    private readonly world: World,
    readonly name: string,
    readonly command: Command,
  ) {
    this.disk = this.newDisk();
    world.timeline.after(world.dice.oneOf([0, 0, 10 * SECOND]), () => this.start());
  }

  /** A replacement may have a clone of the same name, as each run of a workflow does. */
  private newDisk(): Disk {
    const own = `${this.name}-${this.starts}`;
    const runner = { id: hashText(own), clone: this.world.dice.oneOf([own, 'widgets']) };
    return { store: new MemoryStore(), worktrees: new Map(), results: new Map(), runner };
  }

  private restartLater(): void {
    const { dice, timeline, truth } = this.world;
    if (this.life) truth.executors.end(this.life);
    this.life = null;
    timeline.after(dice.oneOf([SECOND, 20 * SECOND, 6 * MINUTE]), () => {
      // Greploop's ledger is on its disk alone.
      const isReplaced = this.command.name !== 'greploop' && dice.chance(0.3);
      if (isReplaced) this.disk = this.newDisk();
      this.world.note(
        this.name,
        isReplaced ? `starts on a new machine, in ${this.disk.runner.clone}` : 'starts again',
      );
      this.start();
    });
  }

  private start(): void {
    const { world, disk, command } = this;
    const life = new Life(world, this.name, () => this.restartLater());
    this.life = life;
    const ports = {
      forge: faultyForge(world, life),
      store: mortalStore(disk.store, life),
      workspace: simulatedWorkspace(world, life, disk.worktrees),
      prover: simulatedProver(world, life),
      agents: simulatedAgents(world, life, disk),
      clock: life,
      reporter: { report: (report: Report) => this.hear(report) },
      notifier: { notify: async () => {} },
      leakScanner: { scan: async () => [] },
    };
    const options = {
      intervalMs: INTERVAL_MS,
      dailyBudget: () => world.config.dailyBudget,
      isStopped: () => false,
    };
    command.start({ ports, life, runner: disk.runner, startId: String(++this.starts), options }).then(
      () => Object.assign(this, { hasEnded: true, life: null }),
      (error) =>
        error instanceof BrokenAgentError
          ? this.restartLater()
          : world.violate('crash', `${this.name} threw ${error.stack}`),
    );
  }

  private hear({ event, number, message }: Report): void {
    if (NOTED_EVENTS.includes(event)) this.world.note(this.name, `${number ? `#${number} ` : ''}${message}`);
    if (event === 'merge-ready') this.world.truth.noteReady(number ?? 0);
  }
}
