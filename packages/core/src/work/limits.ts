import type { Role } from '../model/roles.ts';
import { type Spend, UNKNOWN_SPEND } from '../ports/agents.ts';
import { isUsedUp, type Total, totalOf, wasPaidFor } from '../rules/budgets/budget.ts';
import { type Config, DEFAULT_CONFIG } from '../rules/config/config.ts';
import type { LaunchRecord } from './launch-records.ts';

/** The review bot's rounds have a count of their own, so that they do not use up the reviewer's. */
const BOT_TASKS = ['triage', 'fix'];

/** Every other launch of the executor is a round. */
export function countRounds(launches: readonly LaunchRecord[]): number {
  return launches.filter(
    ({ role, task, wasRefused }) => role === 'executor' && !wasRefused && !BOT_TASKS.includes(task),
  ).length;
}

export function isIssueBudgetUsedUp(launches: readonly LaunchRecord[], { issueBudget }: Config): boolean {
  return isUsedUp(issueBudget, spendsOf(launches), DEFAULT_CONFIG.issueBudget);
}

export function roundsUsedUp(maxRounds: number): string {
  return `${maxRounds === 1 ? 'the only round is' : `all ${maxRounds} rounds are`} used up (max-rounds)`;
}

/** Which limit forbids another launch of the role, given the period's launches; null when none does. */
export function limitReached(role: Role, launches: readonly LaunchRecord[], config: Config): string | null {
  if (role === 'executor' && countRounds(launches) >= config.maxRounds) return roundsUsedUp(config.maxRounds);
  return isIssueBudgetUsedUp(launches, config) ? 'the issue-budget is used up' : null;
}

export function totalOfLaunches(launches: readonly LaunchRecord[]): Total {
  return totalOf(spendsOf(launches));
}

function spendsOf(launches: readonly LaunchRecord[]): Spend[] {
  const counted = launches.filter(({ wasRefused, spend }) => !wasRefused || wasPaidFor(spend));
  return counted.map(({ spend }) => spend ?? UNKNOWN_SPEND);
}
