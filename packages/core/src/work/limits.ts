import { type Spend, UNKNOWN_SPEND } from '../ports/agents.ts';
import { isUsedUp, type Total, totalOf, wasPaidFor } from '../rules/budgets/budget.ts';
import { type Config, DEFAULT_CONFIG } from '../rules/config/config.ts';
import type { LaunchRecord } from './launch-records.ts';

/** A review bot's rounds have a count of their own, and a plan writes no code. */
const NO_ROUND = ['triage', 'fix', 'plan'];

type Kind = Pick<LaunchRecord, 'role' | 'task' | 'wasRefused' | 'isRequested'>;

const BUDGET_USED_UP = 'the issue-budget is used up';

/** Every other launch of the executor is a round, unless the operator asked for it. */
function isRound({ role, task, wasRefused, isRequested }: Kind): boolean {
  return role === 'executor' && !wasRefused && !isRequested && !NO_ROUND.includes(task);
}

export function countRounds(launches: readonly LaunchRecord[]): number {
  return launches.filter(isRound).length;
}

export function roundsUsedUp(maxRounds: number): string {
  return `${maxRounds === 1 ? 'the only round is' : `all ${maxRounds} rounds are`} used up (max-rounds)`;
}

/** Which limit forbids such a launch after these; null when none does. */
export function limitReached(wanted: Kind, launches: readonly LaunchRecord[], config: Config): string | null {
  if (isRound(wanted) && countRounds(launches) >= config.maxRounds) return roundsUsedUp(config.maxRounds);
  return isUsedUp(config.issueBudget, spendsOf(launches), DEFAULT_CONFIG.issueBudget) ? BUDGET_USED_UP : null;
}

export function totalOfLaunches(launches: readonly LaunchRecord[]): Total {
  return totalOf(spendsOf(launches));
}

export function spendsOf(launches: readonly LaunchRecord[]): Spend[] {
  const counted = launches.filter(({ wasRefused, spend }) => !wasRefused || wasPaidFor(spend));
  return counted.map(({ spend }) => spend ?? UNKNOWN_SPEND);
}
