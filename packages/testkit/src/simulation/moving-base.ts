// The operator's pushes to the base, and what the gates really make of them. It reads no marker.
import type { Brief } from '@agent-loop/core/internal';
import { Dice } from './dice.ts';
import { MINUTE, SECOND } from './timeline.ts';
import type { World } from './world.ts';

const SIGHT_LAG_MS = 15 * SECOND;

export class MovingBase {
  /** Commits that fail the gates with any head that was written without them. */
  private readonly clashing = new Set<string>();
  /** Commits that fail the gates by themselves, each with the one that mends it. */
  private readonly red = new Map<string, string | null>();
  private readonly passed = new Set<string>();
  /** When each commit stopped being the tip. */
  private readonly tipUntil = new Map<string, number>();

  constructor(private readonly world: World) {
    world.watchers.push(() => this.noteTip());
    const dice = new Dice(-world.seed);
    const matters = world.config.qualityGates !== null || world.repo.state.protections.size > 0;
    for (let count = matters && world.plot === 'issues' ? dice.between(0, 4) : 0; count > 0; count--) {
      const kind = dice.oneOf(['harmless', 'harmless', 'clashing', 'red']);
      world.timeline.after(dice.between(2 * MINUTE, 20 * MINUTE), () => this.push(kind));
    }
  }

  private push(kind: string): void {
    const { world } = this;
    const commit = world.repo.push('main');
    if (kind === 'clashing') this.clashing.add(commit);
    if (kind === 'red') {
      this.red.set(commit, null);
      world.timeline.after(5 * MINUTE, () => {
        this.red.set(commit, world.repo.push('main'));
        world.did('operator', 'mends main');
      });
    }
    world.did('operator', `pushes the ${kind} commit ${commit.slice(0, 7)} to main`);
  }

  private noteTip(): void {
    const { repo, timeline } = this.world;
    for (const [tip, until] of this.tipUntil) this.tipUntil.set(tip, Math.min(until, timeline.now()));
    this.tipUntil.set(repo.head() ?? '', Number.POSITIVE_INFINITY);
  }

  private contains(commit: string, other: string | null): boolean {
    return other !== null && this.world.repo.state.commits.contains(commit, other);
  }

  isRed(commit: string): boolean {
    return [...this.red].some(([fault, fix]) => this.contains(commit, fault) && !this.contains(commit, fix));
  }

  /** Whether a merge that no agent has looked at passes. */
  fits(head: string, tip: string): boolean {
    const clashes = [...this.clashing].some((each) => this.contains(tip, each) && !this.contains(head, each));
    return !clashes && !this.isRed(tip);
  }

  notePass(head: string, tip: string): void {
    this.passed.add(`${head} ${tip}`);
  }

  noteReady(number: number): void {
    const { repo, timeline, config } = this.world;
    const { head } = repo.pull(number);
    const tips = [...this.tipUntil].flatMap(([tip, until]) =>
      until >= timeline.now() - SIGHT_LAG_MS ? tip : [],
    );
    const isTried = (tip: string): boolean => this.contains(head, tip) || this.passed.has(`${head} ${tip}`);
    if (config.qualityGates !== null && !tips.some(isTried))
      this.world.violate(
        'false-ready',
        `#${number} was called ready, but its merge with main has not passed`,
      );
  }

  noteLaunch({ sections, title }: Brief): void {
    const blamed = /with main at (\w{7}) does not work: (?!the two conflict)/.exec(
      JSON.stringify(sections),
    )?.[1];
    if (blamed && [...this.tipUntil.keys()].some((tip) => tip.startsWith(blamed) && this.isRed(tip)))
      this.world.violate('blamed-for-base', `${title} is for a failure that ${blamed} has by itself`);
  }
}
