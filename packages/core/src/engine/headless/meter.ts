import type { Spend } from '../../ports/agents.ts';
import type { Ports } from '../../ports/ports.ts';
import { bookLaunch } from '../../rules/budgets/daily-spend.ts';
import { DEFAULT_CONFIG } from '../../rules/config/config.ts';
import { describeBudget } from '../../rules/config/quantities.ts';
import type { TurnLimits } from './admission.ts';

/** Holds one process's launches against the budgets. */
export class Meter {
  private lastBooking: Promise<unknown> = Promise.resolve();
  private readonly said = new Set<string>();

  constructor(
    private readonly limits: TurnLimits,
    private readonly ports: Pick<Ports, 'store' | 'reporter'>,
  ) {}

  /** False when a parallel launch has used up the daily budget since this one was admitted. */
  book(briefId: string, at: number): Promise<boolean> {
    // One at a time, or two could each give way to the other.
    const booking = this.lastBooking.then(() =>
      bookLaunch(this.ports.store, this.limits.dailyBudget(), briefId, at),
    );
    this.lastBooking = booking.catch(() => undefined);
    return booking;
  }

  /** Says once that a budget is in a unit which the agent does not report, and what holds instead. */
  checkUnits(agent: string, spend: Spend): void {
    const budgets = [
      ['issue-budget', this.limits.issueBudget?.(), DEFAULT_CONFIG.issueBudget],
      ['daily-budget', this.limits.dailyBudget(), DEFAULT_CONFIG.dailyBudget],
    ] as const;
    for (const [key, budget, fallback] of budgets) {
      if (budget === undefined || budget.unit === 'turns' || spend[budget.unit]) continue;
      const message = `${agent} reported no ${budget.unit}, so ${key} allows it ${describeBudget(fallback)} instead; set it in turns to choose`;
      if (!this.said.has(message))
        this.ports.reporter.report({ level: 'warning', event: 'unmetered', message });
      this.said.add(message);
    }
  }
}
