import type { Role } from '../../model/roles.ts';
import { isDailyBudgetUsedUp } from '../../rules/budgets/daily-spend.ts';
import { readPause } from '../../rules/budgets/pauses.ts';
import type { Budget } from '../../rules/config/config.ts';
import type { TurnPorts } from './take-turn.ts';

export interface TurnLimits {
  /** Asked each time, because the block can change while we run. */
  dailyBudget(): Budget;
  /** The loop enforces it. Here it only shows whether the agent reports its unit. */
  issueBudget?(): Budget;
  /** No turn starts after this time. */
  until?: number;
}

export interface Hold {
  event: 'past-until' | 'daily-budget' | 'agent-paused';
  message: string;
  /** When it ends, if that is known. */
  until: number | null;
}

/** Why this machine may not start a turn for the role now; null when it may. */
export async function findHold(
  role: Role,
  limits: TurnLimits,
  { store, clock, agents }: TurnPorts,
): Promise<Hold | null> {
  const now = clock.now();
  if (limits.until !== undefined && now >= limits.until) {
    return { event: 'past-until', message: 'the --until time has passed, so no turn starts', until: null };
  }
  if (await isDailyBudgetUsedUp(store, limits.dailyBudget(), now)) {
    const message =
      'daily-budget is used up on this machine, so no turn starts until the last 24 hours are under it';
    return { event: 'daily-budget', message, until: null };
  }
  const agent = agents.nameFor(role);
  const pause = await readPause(store, agent);
  if (pause === null || pause.until <= now) return null;
  const message = `${agent} is paused until ${new Date(pause.until).toISOString()}: ${pause.reason}`;
  return { event: 'agent-paused', message, until: pause.until };
}
