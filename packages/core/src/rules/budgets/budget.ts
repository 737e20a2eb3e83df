import type { Spend } from '../../ports/agents.ts';
import type { Budget } from '../config/config.ts';
import { describeBudget } from '../config/quantities.ts';

export interface Total {
  turns: number;
  dollars: number;
  tokens: number;
  isEstimate: boolean;
}

export function totalOf(spends: readonly Spend[]): Total {
  return {
    turns: spends.length,
    dollars: spends.reduce((sum, spend) => sum + (spend.dollars ?? 0), 0),
    tokens: spends.reduce((sum, spend) => sum + (spend.tokens ?? 0), 0),
    isEstimate: spends.some((spend) => spend.isEstimate),
  };
}

/** A launch that was paid for is in every budget, however it ended. */
export function wasPaidFor(spend: Spend | null): boolean {
  return Boolean(spend?.dollars || spend?.tokens);
}

/**
 * Whether another launch would be over the budget. Launches whose tool did not report the budget's unit,
 * or reported zero, cannot be free, so they are held to `fallback`, a budget in turns.
 */
export function isUsedUp(budget: Budget, spends: readonly Spend[], fallback: Budget): boolean {
  const { unit, amount } = budget;
  if (totalOf(spends)[unit] >= amount) return true;
  return unit !== 'turns' && spends.filter((spend) => !spend[unit]).length >= fallback.amount;
}

/** `$0.42 (estimate), 12,000 tokens`; empty when nothing was reported. */
export function describeSpend({ dollars, tokens, isEstimate }: Spend): string {
  const money = dollars ? `$${dollars.toFixed(2)}${isEstimate ? ' (estimate)' : ''}` : '';
  return [money, tokens ? `${tokens.toLocaleString('en-US')} tokens` : ''].filter(Boolean).join(', ');
}

export function sumOf(totals: readonly Total[]): Total {
  return { ...totalOf(totals), turns: totals.reduce((sum, { turns }) => sum + turns, 0) };
}

/** `3 turns, $0.42 (estimate), 12,000 tokens`. */
export function describeTotal(total: Total): string {
  return [describeBudget({ unit: 'turns', amount: total.turns }), describeSpend(total)]
    .filter(Boolean)
    .join(', ');
}
