import { AgentLoopError, EXIT } from '../../model/errors.ts';
import type { Role } from '../../model/roles.ts';
import type { Agenda } from '../agenda.ts';
import type { Engine } from '../engine.ts';
import type { End, Halt, Work } from '../loop.ts';
import { findHold, type Hold, type TurnLimits } from './admission.ts';
import { type Attendance, Breaker } from './breaker.ts';
import { CallOffs } from './call-offs.ts';
import { Failures, mayClear } from './failures.ts';
import { Meter } from './meter.ts';
import { recoverTurn, type TurnPorts, takeTurn } from './take-turn.ts';

/** With `untilIdle`, a pause that ends this soon is waited for, and this many bad ticks in a row are too many. */
const SHORT_PAUSE_MS = 60_000;
const MAX_BAD_TICKS = 4;
const PROGRESS_EVERY_MS = 60_000;
/** During a rest this long, the agenda is asked for news. */
const MIN_REST_WITH_PEEK_MS = 1000;

export interface DriveOptions extends TurnLimits {
  intervalMs: number;
  /** Default 1. */
  parallel?: number;
  /** Default all. */
  roles?: readonly Role[];
  untilIdle?: boolean;
  isStopped(): boolean;
}

/**
 * Advances, launches and submits until the agenda ends, is idle (with `untilIdle`) or is stopped.
 * Resolves to the end of a single loop, and otherwise to null.
 */
export function driveHeadless(agenda: Agenda, ports: TurnPorts, options: DriveOptions): Promise<End | null> {
  return new Driver(agenda, ports, options).run();
}

class Driver {
  private readonly running = new Map<string, Promise<void>>();
  private readonly slots = new Set<string>();
  private readonly holds = new Map<Role, Hold>();
  private readonly breaker = new Breaker();
  private readonly failures: Failures;
  private readonly meter: Meter;
  private readonly callOffs: CallOffs;
  private progress = { reason: '', at: 0 };
  private nextLook = Number.POSITIVE_INFINITY;
  private hasWorked = false;
  private end: End | null = null;
  private fatal: { error: unknown } | null = null;
  private wake = (): void => {};

  constructor(
    private readonly agenda: Agenda,
    private readonly ports: TurnPorts,
    private readonly options: DriveOptions,
  ) {
    this.failures = new Failures(ports);
    this.meter = new Meter(options, ports);
    this.callOffs = new CallOffs(agenda, ports);
  }

  async run(): Promise<End | null> {
    while (!this.isOver()) {
      const startedAt = this.ports.clock.now();
      const wasQuiet = await this.tick();
      const backOffMs = this.failures.endTick();
      if (this.isOver() || this.isDone(startedAt, wasQuiet, backOffMs)) break;
      if (backOffMs > 0) await this.ports.clock.sleep(backOffMs);
      else if (!this.hasWorked) await this.rest(startedAt, wasQuiet);
    }
    await Promise.all(this.running.values());
    if (this.fatal) throw this.fatal.error;
    return this.end;
  }

  private isOver(): boolean {
    return this.end !== null || this.fatal !== null || this.options.isStopped();
  }

  /** True when nothing was due and nothing was running. */
  private async tick(): Promise<boolean> {
    const wasRunning = this.running.size > 0;
    this.hasWorked = false;
    this.nextLook = Number.POSITIVE_INFINITY;
    const due = await this.agenda
      .due((work) => this.wouldAdmit(work))
      .catch((error) => this.noteFailure(error) ?? []);
    await this.callOffs.look().catch((error) => this.noteFailure(error));
    for (const engine of due) {
      const key = JSON.stringify(engine.key);
      if (this.isOver()) break;
      if (this.running.has(key)) continue;
      // One at a time, so that the more urgent gets the free slot. Slow work goes on in the background.
      await new Promise<void>((goOn) => {
        const done = this.work(engine, key, goOn).finally(() => {
          this.running.delete(key);
          if (this.slots.delete(key)) this.hasWorked = true;
          goOn();
          this.wake();
        });
        this.running.set(key, done);
      });
    }
    return due.length === 0 && !wasRunning;
  }

  private async work(engine: Engine, key: string, onSlot: () => void): Promise<void> {
    const admit = async (work: Work): Promise<boolean> => {
      if (!(await this.wouldAdmit(work, key)) || !this.hasSlotFor(key)) return false;
      this.slots.add(key);
      onSlot();
      return true;
    };
    try {
      await recoverTurn(engine, this.ports);
      let halt = await engine.advance(admit);
      while (halt.kind === 'turn') {
        const { brief } = halt;
        const turn = (): Promise<Attendance> => takeTurn(engine, brief, this.ports, this.meter);
        this.breaker.note(brief.role, await this.callOffs.during(engine, brief, turn));
        halt = await engine.advance(admit);
      }
      this.agenda.note(engine, halt);
      if (this.agenda.isSingle) this.noteSingle(halt);
    } catch (error) {
      this.agenda.note(engine, null);
      this.noteFailure(error);
    }
    await this.ports.agents.release?.(engine.key);
  }

  private hasSlotFor(key: string): boolean {
    return this.slots.has(key) || this.slots.size < (this.options.parallel ?? 1);
  }

  private async wouldAdmit({ role, stage }: Work, key = ''): Promise<boolean> {
    if (this.isOver() || !this.hasSlotFor(key) || this.options.roles?.includes(role) === false) return false;
    if (stage === 'finish') return true;
    const hold = await findHold(role, this.options, this.ports);
    if (hold === null) {
      this.holds.delete(role);
      return true;
    }
    if (![...this.holds.values()].some(({ message }) => message === hold.message)) {
      this.ports.reporter.report({ level: 'warning', event: hold.event, message: hold.message });
    }
    this.holds.set(role, hold);
    return false;
  }

  private noteSingle(halt: Halt): void {
    if (halt.kind === 'end') this.end = halt;
    const hold = halt.kind === 'held' ? this.holds.get(halt.work.role) : undefined;
    if (hold && hold.until === null)
      this.fatal ??= { error: new AgentLoopError(`stopped: ${hold.message}`, EXIT.workLeft) };
    if (halt.kind !== 'wait') return;
    const now = this.ports.clock.now();
    this.nextLook = halt.until ?? this.nextLook;
    if (halt.reason === this.progress.reason && now - this.progress.at < PROGRESS_EVERY_MS) return;
    this.progress = { reason: halt.reason, at: now };
    this.ports.reporter.report({ level: 'info', event: 'waiting', message: `waiting: ${halt.reason}` });
  }

  private noteFailure(error: unknown): undefined {
    if (this.options.isStopped()) return;
    if (mayClear(error) && !(this.agenda.isSingle && error.failure === 'refused')) this.failures.add(error);
    else this.fatal ??= { error };
  }

  private isDone(tickStart: number, wasQuiet: boolean, backOffMs: number): boolean {
    const { untilIdle, until = Number.POSITIVE_INFINITY } = this.options;
    const now = this.ports.clock.now();
    if (this.running.size > 0 || !(untilIdle || now >= until)) return false;
    if (this.failures.inARow >= MAX_BAD_TICKS || backOffMs > SHORT_PAUSE_MS) {
      this.fatal ??= { error: this.failures.last };
      return true;
    }
    const resumesSoon = [...this.holds.values()].some(
      (hold) => hold.until !== null && hold.until > tickStart && hold.until < now + SHORT_PAUSE_MS,
    );
    return wasQuiet && backOffMs === 0 && !resumesSoon && !this.agenda.isBusy();
  }

  /** Until the next tick, or until background work ends. */
  private async rest(startedAt: number, wasQuiet: boolean): Promise<void> {
    const { clock } = this.ports;
    // Something was due, so idleness needs one more look, and that can be at once.
    if (this.options.untilIdle && !wasQuiet && this.running.size === 0 && !this.agenda.isBusy()) return;
    const ms = Math.min(startedAt + this.options.intervalMs, this.nextLook) - clock.now();
    const mayPeek = this.agenda.hasNews !== undefined && ms >= MIN_REST_WITH_PEEK_MS;
    const end = clock.now() + ms;
    for (let left = mayPeek ? (this.agenda.peeks?.() ?? 1) : 0; left > 0; left--) {
      if ((await this.nap((end - clock.now()) / (left + 1))) || this.isOver()) return;
      // A failure here shows in the next tick as well.
      const hasNews = await this.agenda.hasNews?.().catch(() => false);
      if (hasNews || this.hasWorked) return;
    }
    await this.nap(end - clock.now());
  }

  /** True when background work ended first. */
  private nap(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      this.wake = () => resolve(true);
      this.ports.clock.sleep(Math.max(ms, 1)).then(() => resolve(false));
    });
  }
}
