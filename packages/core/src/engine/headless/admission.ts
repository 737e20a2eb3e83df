import type { Role } from '../../model/roles.ts';
import { isDailyBudgetUsedUp } from '../../rules/budgets/daily-spend.ts';
import { type Pause, readPause } from '../../rules/budgets/pauses.ts';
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
  const { agent, paused } = await findAgent(role, { store, clock, agents });
  if (agent !== null) return null;
  const until = Math.min(...paused.map((pause) => pause.until));
  return { event: 'agent-paused', message: describePauses(paused), until };
}

type AgentPause = Pause & { agent: string };

/** The role's own agent or else its first fallback that is not paused, and those that were passed over. */
export async function findAgent(
  role: Role,
  { store, clock, agents }: Pick<TurnPorts, 'store' | 'clock' | 'agents'>,
): Promise<{ agent: string | null; paused: AgentPause[] }> {
  const paused: AgentPause[] = [];
  for (const agent of [agents.nameFor(role), ...(agents.fallbacksFor?.(role) ?? [])]) {
    const pause = await readPause(store, agent);
    if (pause === null || pause.until <= clock.now()) return { agent, paused };
    paused.push({ ...pause, agent });
  }
  return { agent: null, paused };
}

export function describePauses(paused: readonly AgentPause[]): string {
  return paused
    .map(({ agent, until, reason }) => `${agent} is paused until ${new Date(until).toISOString()}: ${reason}`)
    .join('; ');
}
