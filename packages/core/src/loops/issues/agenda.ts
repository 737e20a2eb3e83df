import type { Agenda } from '../../engine/agenda.ts';
import { createEngine, type Engine } from '../../engine/engine.ts';
import { isRefusal } from '../../engine/headless/failures.ts';
import type { Admit, Halt } from '../../engine/loop.ts';
import { OutsideCallError } from '../../model/errors.ts';
import type { StoreKey } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { Config } from '../../rules/config/config.ts';
import { readConfig } from '../../rules/config/read-config.ts';
import type { QueueScope } from '../../rules/picking/queue.ts';
import { hashText } from '../../rules/protocol/marker.ts';
import type { JobRef, RunContext } from '../../work/job.ts';
import { Intake } from './intake.ts';
import { createIssueLoop, issuesKey } from './issue-loop.ts';
import { type ListedJob, readOverview } from './overview.ts';
import { type Pace, Schedule } from './schedule.ts';

/** The lists are read whole this often even when nothing was seen to change. */
const TICKS_BETWEEN_FULL_READS = 150;
/** With more, the pages of the whole lists take up what is left of 300 requests a minute. */
const MAX_JOBS_FOR_TWO_PEEKS = 300;
/** A job that the forge refuses to show is looked at again after this long, or when it changes. */
const REFUSED_READ_PAUSE_MS = 30 * 60_000;

export interface IssueAgendaOptions extends Omit<RunContext, 'config' | 'intervalMs'>, Pace {
  config: Config;
  /** `only` takes issues and pull requests alike, and `skip` too. */
  scope: QueueScope;
}

export function isNamed(
  { number, pull }: Pick<ListedJob, 'number' | 'pull'>,
  numbers: readonly number[] | undefined,
): boolean {
  return numbers !== undefined && (numbers.includes(number) || numbers.includes(pull ?? 0));
}

export function isInScope(entry: Pick<ListedJob, 'number' | 'pull'>, { only, skip }: QueueScope): boolean {
  return (only === undefined || isNamed(entry, only)) && !isNamed(entry, skip);
}

/** The main job over a whole repository: one loop for each issue that is under way, and the next from the queue. */
export class IssueAgenda implements Agenda {
  readonly isSingle = false;
  /** The block as last read from the default branch. */
  config: Config;
  private readonly run: RunContext;
  private readonly schedule: Schedule;
  private readonly intake: Intake;
  private readonly reasons = new Map<number, string>();
  private configProblem: string | null = null;
  /** What has to be read again. It stays set until that has worked. */
  private stale = { config: false, lists: true, isFirst: true };
  private isReadingQueue = false;
  private lastActivity = 0;
  private lastFullRead = 0;

  constructor(
    private readonly ports: ForgePorts,
    private readonly options: IssueAgendaOptions,
  ) {
    this.config = options.config;
    this.run = { ...options, config: () => this.config };
    this.schedule = new Schedule(options);
    this.intake = new Intake(this.run, ports, options.scope);
  }

  async due(wouldAdmit: Admit = () => true): Promise<Engine[]> {
    // Taken first: one that opens its pull request while we read is then counted at least once.
    const starting = this.schedule.starting();
    await this.noticeChanges();
    await this.refreshConfig();
    const mayStart = this.configProblem === null && (await wouldAdmit({ role: 'executor', stage: 'start' }));
    // Together, because both ask for the same lists. One that outlived this tick could undo the next one's news.
    const readings = [mayStart ? this.intake.readQueue() : null, this.refreshLists()] as const;
    await Promise.allSettled(readings);
    const [queue] = await Promise.all(readings);
    if (this.configProblem !== null) return [];

    this.isReadingQueue = queue?.isPartial ?? false;
    const waiting = this.schedule.entries().flatMap((entry) => (entry.isWaitingPull ? entry.number : []));
    const picked = queue ? this.intake.pick(queue, new Set([...starting, ...waiting])) : [];
    for (const number of this.intake.takeTyped()) this.schedule.ensure(number).dirt = 'news';
    const isListed = (number: number): boolean =>
      this.schedule.entries().some((entry) => entry.number === number && entry.stamp !== '');
    const isAboutToClaim = picked === 'baseline' || this.intake.isAboutToClaim(isListed);
    const isWanted = (entry: ListedJob): boolean => isInScope(entry, this.options.scope);
    const due = await this.schedule.due(this.ports.clock.now(), wouldAdmit, isWanted, isAboutToClaim);
    if (picked === 'baseline') return [...due.map((entry) => this.engineFor(entry)), this.intake.baseline];
    const others = due.filter(({ number }) => !picked.includes(number));
    const refs = [...others, ...picked.map((number) => ({ number, pull: null, isPicked: true }))];
    return refs.map((ref) => this.engineFor(ref));
  }

  note(engine: Engine, halt: Halt | null): void {
    this.lastActivity = this.ports.clock.now();
    if (engine === this.intake.baseline) {
      this.intake.noteBaseline(halt);
      return;
    }
    const number = Number(engine.key.at(-1));
    this.schedule.note(number, halt, this.lastActivity);
    this.intake.note(number, halt);
    if (halt?.kind !== 'wait') this.reasons.delete(number);
    else if (this.reasons.get(number) !== halt.reason && halt.watch !== 'ready') {
      this.reasons.set(number, halt.reason);
      this.ports.reporter.report({
        level: 'info',
        event: 'waiting',
        number,
        message: `waiting: ${halt.reason}`,
      });
    }
  }

  async hasNews(): Promise<boolean> {
    return (await this.ports.forge.hasNews?.()) ?? false;
  }

  peeks(): number {
    return this.schedule.entries().length <= MAX_JOBS_FOR_TWO_PEEKS ? 2 : 1;
  }

  takeChange(engine: Engine): boolean {
    return this.schedule.takeNews(Number(engine.key.at(-1)));
  }

  isBusy(): boolean {
    return this.schedule.isBusy() || this.isReadingQueue;
  }

  /** The loop with this key, whether it is due or not. Null when it is not this agenda's. Call `due` first. */
  find(key: StoreKey): Engine | null {
    const entry = this.schedule.entries().find(({ number }) => String(number) === key.at(-1));
    const engine = entry && isInScope(entry, this.options.scope) ? this.engineFor(entry) : null;
    return JSON.stringify(engine?.key) === JSON.stringify(key) ? engine : null;
  }

  /** Ends this runner's jobs, and gives back each claim that has no pull request. */
  async release(): Promise<void> {
    for (const number of await this.journalled())
      await this.engineFor({ number, pull: null, isReleasing: true }).advance();
  }

  private async journalled(): Promise<number[]> {
    return (await this.ports.store.list(issuesKey(this.run))).map(Number);
  }

  private engineFor(ref: JobRef): Engine {
    const isGiven = isNamed(ref, this.options.scope.only);
    const engine = createEngine(createIssueLoop(this.run, { ...ref, isGiven }), this.ports);
    return {
      ...engine,
      advance: (admit) => {
        this.schedule.markAdvancing(ref.number);
        return engine.advance(admit).catch((error) => this.setAside(ref.number, error));
      },
    };
  }

  private async setAside(number: number, error: unknown): Promise<Halt> {
    if (!isRefusal(error)) throw error;
    const { reporter, notifier, clock } = this.ports;
    const reason = `set aside: ${error.message}`;
    const text = `${this.run.repo}#${number}: ${reason}`;
    reporter.report({ level: 'warning', event: 'refused', number, message: reason });
    await notifier.notify({ id: `stalled ${hashText(text)}`, event: 'stalled', text, url: null });
    return { kind: 'wait', reason, until: clock.now() + REFUSED_READ_PAUSE_MS, isBusy: false };
  }

  private async noticeChanges(): Promise<void> {
    const { isUnknown, numbers, defaultBranchMoved } = await this.ports.forge.changes();
    const now = this.ports.clock.now();
    const { intervalMs } = this.options;
    const isFullReadDue = now - this.lastFullRead >= intervalMs * TICKS_BETWEEN_FULL_READS;
    this.schedule.markChanged(numbers);
    // A forge that can never tell would otherwise keep everything due, and nothing would be idle.
    if (defaultBranchMoved || (isUnknown && now - this.lastActivity >= intervalMs)) this.schedule.markAll();
    if (defaultBranchMoved) this.intake.forgetBaseline();
    if (defaultBranchMoved) this.run.baseMovedAt = this.ports.forge.now();
    if (!this.stale.isFirst && (defaultBranchMoved || isUnknown || isFullReadDue)) this.stale.config = true;
    if (numbers.length === 0 && !isUnknown && !defaultBranchMoved && !isFullReadDue) return;
    this.stale.lists = true;
    this.lastFullRead = now;
    this.intake.forgetQueue(isFullReadDue ? 'all' : numbers);
  }

  private async refreshConfig(): Promise<void> {
    if (!this.stale.config) return;
    const { forge, reporter } = this.ports;
    this.run.defaultBranch = (await forge.repository()).defaultBranch;
    const reading = await readConfig(forge);
    if (reading.kind === 'unreadable') throw new OutsideCallError(reading.problem, 'transient');
    const problem = reading.kind === 'invalid' ? reading.problem : null;
    if ('config' in reading) this.config = reading.config;
    else if (problem !== this.configProblem)
      reporter.report({
        level: 'warning',
        event: 'bad-config',
        message: `nothing is done until this is fixed: ${problem}`,
      });
    this.configProblem = problem;
    this.stale.config = false;
  }

  private async refreshLists(): Promise<void> {
    if (!this.stale.lists) return;
    this.schedule.update(
      await readOverview(this.ports.forge, this.run.repo, this.config, this.options.scope.only),
      this.stale.isFirst,
    );
    if (this.stale.isFirst) for (const number of await this.journalled()) this.schedule.ensure(number);
    this.stale = { config: false, lists: false, isFirst: false };
  }
}
