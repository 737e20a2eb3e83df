import type { Agenda } from '../../engine/agenda.ts';
import { type Admit, createEngine, type Engine, type Halt } from '../../engine/engine.ts';
import { OutsideCallError } from '../../model/errors.ts';
import type { StoreKey } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { Config } from '../../rules/config/config.ts';
import { readConfig } from '../../rules/config/read-config.ts';
import type { QueueScope } from '../../rules/picking/queue.ts';
import { Intake } from './intake.ts';
import { createIssueLoop, issuesKey } from './issue-loop.ts';
import { Lanes, type Pace } from './lanes.ts';
import { type Entry, readOverview } from './overview.ts';
import type { Desk, Subject } from './situation.ts';

/** The lists are read whole this often even when nothing was seen to change. */
const TICKS_BETWEEN_FULL_READS = 150;

export interface IssueAgendaOptions extends Omit<Desk, 'config' | 'intervalMs'>, Pace {
  config: Config;
  /** `only` takes issues and pull requests alike, and `skip` too. */
  scope: QueueScope;
}

export function isNamed(
  { number, pull }: Pick<Entry, 'number' | 'pull'>,
  numbers: readonly number[] | undefined,
): boolean {
  return numbers !== undefined && (numbers.includes(number) || numbers.includes(pull ?? 0));
}

export function isInScope(entry: Pick<Entry, 'number' | 'pull'>, { only, skip }: QueueScope): boolean {
  return (only === undefined || isNamed(entry, only)) && !isNamed(entry, skip);
}

/** The main job over a whole repository: one loop for each issue that is under way, and the next from the queue. */
export class IssueAgenda implements Agenda {
  readonly isSingle = false;
  /** The block as last read from the default branch. */
  config: Config;
  private readonly desk: Desk;
  private readonly lanes: Lanes;
  private readonly intake: Intake;
  private readonly reasons = new Map<number, string>();
  private configProblem: string | null = null;
  /** What has to be read again. It stays set until that has worked. */
  private stale = { config: false, lists: true, isFirst: true };
  private lastActivity = 0;
  private lastFullRead = 0;

  constructor(
    private readonly ports: ForgePorts,
    private readonly options: IssueAgendaOptions,
  ) {
    this.config = options.config;
    this.desk = { ...options, config: () => this.config };
    this.lanes = new Lanes(options);
    this.intake = new Intake(this.desk, ports, options.scope);
  }

  async due(wouldAdmit: Admit = () => true): Promise<Engine[]> {
    // Taken first: one that opens its pull request while we read is then counted at least once.
    const starting = this.lanes.starting();
    await this.noticeChanges();
    await this.refresh();
    if (this.configProblem !== null) return [];

    const entries = this.lanes.entries();
    const due = await this.lanes.due(this.ports.clock.now(), wouldAdmit, (entry) =>
      isInScope(entry, this.options.scope),
    );
    const engines = due.map((entry) => this.engineFor(entry));
    if (!(await wouldAdmit({ role: 'executor', stage: 'start' }))) return engines;
    const waiting = entries.filter((entry) => entry.isWaitingPull).map((entry) => entry.number);
    const picked = await this.intake.pick(new Set([...starting, ...waiting]));
    if (picked === 'baseline') return [...engines, this.intake.baseline];
    const others = engines.filter((engine) => !picked.includes(Number(engine.key.at(-1))));
    return [...others, ...picked.map((number) => this.engineFor({ number, pull: null, isPicked: true }))];
  }

  note(engine: Engine, halt: Halt | null): void {
    this.lastActivity = this.ports.clock.now();
    if (engine === this.intake.baseline) {
      this.intake.noteBaseline(halt);
      return;
    }
    const number = Number(engine.key.at(-1));
    this.lanes.note(number, halt, this.lastActivity);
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

  isBusy(): boolean {
    return this.lanes.isBusy();
  }

  /** The loop with this key, whether it is due or not. Null when it is not this agenda's. Call `due` first. */
  find(key: StoreKey): Engine | null {
    const entry = this.lanes.entries().find(({ number }) => String(number) === key.at(-1));
    const engine = entry && isInScope(entry, this.options.scope) ? this.engineFor(entry) : null;
    return JSON.stringify(engine?.key) === JSON.stringify(key) ? engine : null;
  }

  /** Ends this runner's jobs, and gives back each claim that has no pull request. */
  async release(): Promise<void> {
    for (const number of await this.journalled())
      await this.engineFor({ number, pull: null, isReleasing: true }).advance();
  }

  private async journalled(): Promise<number[]> {
    return (await this.ports.store.list(issuesKey(this.desk))).map(Number);
  }

  private engineFor(subject: Subject): Engine {
    const isGiven = isNamed(subject, this.options.scope.only);
    const engine = createEngine(createIssueLoop(this.desk, { ...subject, isGiven }), this.ports);
    return {
      ...engine,
      advance: (admit) => {
        this.lanes.markAdvancing(subject.number);
        return engine.advance(admit);
      },
    };
  }

  private async noticeChanges(): Promise<void> {
    const { isUnknown, numbers, defaultBranchMoved } = await this.ports.forge.changes();
    const now = this.ports.clock.now();
    const { intervalMs } = this.options;
    const isFullReadDue = now - this.lastFullRead >= intervalMs * TICKS_BETWEEN_FULL_READS;
    this.lanes.markChanged(numbers);
    // A forge that can never tell would otherwise keep everything due, and nothing would be idle.
    if (defaultBranchMoved || (isUnknown && now - this.lastActivity >= intervalMs)) this.lanes.markAll();
    if (defaultBranchMoved) this.intake.forgetBaseline();
    if (!this.stale.isFirst && (defaultBranchMoved || isUnknown || isFullReadDue)) this.stale.config = true;
    if (numbers.length === 0 && !isUnknown && !defaultBranchMoved && !isFullReadDue) return;
    this.stale.lists = true;
    this.lastFullRead = now;
    this.intake.forgetQueue(isFullReadDue ? 'all' : numbers);
  }

  private async refresh(): Promise<void> {
    const { forge, reporter } = this.ports;
    if (this.stale.config) {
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
    if (!this.stale.lists) return;
    this.lanes.update(await readOverview(forge, this.desk.repo, this.config), this.stale.isFirst);
    if (this.stale.isFirst) for (const number of await this.journalled()) this.lanes.ensure(number);
    this.stale = { config: false, lists: false, isFirst: false };
  }
}
