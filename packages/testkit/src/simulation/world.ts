import { type Config, configOf, parseConfig } from '@agent-loop/core/internal';
import { MemoryRepo } from '../memory/repo.ts';
import { Dice } from './dice.ts';
import { MovingBase } from './moving-base.ts';
import { Orders } from './orders.ts';
import { Timeline } from './timeline.ts';
import { Truth } from './truth.ts';

/** How likely each kind of trouble is in one history. Most leave some out, so that the rest go deep. */
export interface Weather {
  crashes: number;
  naps: number;
  failedCalls: number;
  staleReads: number;
  lateCi: number;
  redCi: number;
  findings: number;
  agentMishaps: number;
  refusedPushes: number;
}

/** `race` has `run` and `pr review` on one pull request. `pull` has `pr review` on a person's own. */
export type Plot = 'issues' | 'race' | 'pull' | 'greploop' | 'proposals';
const PLOTS: [Plot, ...Plot[]] = [
  'issues',
  'issues',
  'issues',
  'race',
  'race',
  'pull',
  'greploop',
  'proposals',
];

/** One repository and all that is around it. */
export class World {
  readonly plot: Plot;
  readonly dice: Dice;
  readonly timeline = new Timeline();
  readonly repo: MemoryRepo;
  readonly config: Config;
  readonly truth: Truth;
  readonly base: MovingBase;
  readonly orders = new Orders(this);
  readonly weather: Weather;
  /** Whether the executor gives its criteria checks. */
  readonly hasChecks: boolean;
  /** Once it is calm, nothing fails any more and people leave the work alone. */
  isCalm = false;
  private readonly notes: { ms: number; who: string; what: string }[] = [];
  violation: string | null = null;
  /** Each is called after every write to the repository. */
  readonly watchers: (() => void)[] = [];

  constructor(
    readonly seed: number,
    plot?: Plot,
  ) {
    const dice = new Dice(seed);
    const drawn = dice.oneOf(PLOTS);
    this.plot = plot ?? drawn;
    this.hasChecks = seed % 3 === 0 && this.plot !== 'pull';
    const settings = [
      `max-rounds: ${dice.between(2, 5)}`,
      `max-open-prs: ${dice.between(1, 3)}`,
      `issue-budget: ${dice.oneOf([5, 20])} turns`,
      `qa-gate: ${dice.chance(0.15) ? 'on' : 'off'}`,
      'turn-timeout: 4m',
      'ci-grace: 2m',
      ...(dice.chance(0.3) ? ['quality-gates: make check'] : []),
      ...(this.plot === 'race' && dice.chance(0.6) ? ['review-bot: greptile'] : []),
    ];
    const block = `## Agent loop\n${settings.join('\n')}\n`;
    this.dice = dice;
    this.repo = new MemoryRepo(this.timeline, {
      files: { 'AGENTS.md': block, '.github/workflows/ci.yml': '' },
    });
    if (dice.chance(0.2)) {
      const rules = {
        requiredChecks: ['test'],
        mustBeUpToDate: dice.chance(0.5),
        mustResolveThreads: dice.chance(0.5),
      };
      this.repo.protect('main', rules);
      settings.push(JSON.stringify(rules));
    }
    this.config = configOf(parseConfig(block));
    this.truth = new Truth(this);
    this.base = new MovingBase(this);
    this.weather = {
      crashes: dice.oneOf([0, 0.005, 0.03]),
      naps: dice.oneOf([0, 0, 0.02]),
      failedCalls: dice.oneOf([0, 0.01, 0.05]),
      staleReads: dice.oneOf([0, 0.05, 0.3]),
      lateCi: dice.oneOf([0, 0.3]),
      redCi: dice.oneOf([0, 0.2, 0.8]),
      findings: dice.oneOf([0, 0.2, 0.6]),
      agentMishaps: dice.oneOf([0, 0, 0.2]),
      refusedPushes: dice.oneOf([0, 0, 0, 0.2]),
    };
    this.note(this.plot, settings.join(', '));
  }

  strikes(trouble: keyof Weather): boolean {
    return !this.isCalm && this.dice.chance(this.weather[trouble]);
  }

  note(who: string, what: string): void {
    this.notes.push({ ms: this.timeline.now() - this.timeline.start, who, what });
  }

  script(): string[] {
    return this.notes.map(
      ({ ms, who, what }) => `${new Date(ms).toISOString().slice(11, 21)} ${who.padEnd(9)} ${what}`,
    );
  }

  /** Notes something that changed the repository, or what is true of it. */
  did(who: string, what: string): void {
    this.note(who, what);
    this.truth.review();
    for (const watcher of this.watchers) watcher();
  }

  violate(rule: string, detail: string): void {
    if (this.violation !== null) return;
    this.violation = `${rule}: ${detail}`;
    this.note('VIOLATION', this.violation);
  }
}
