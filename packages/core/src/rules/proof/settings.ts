import type { TreeSetUp } from '../../ports/prover.ts';
import type { Config } from '../config/config.ts';
import { allOf } from './commands.ts';

const DEFAULT_BUDGET_MS = 5 * 60_000;

/** What the block says about proving. */
export function proofSettings(config: Config): { setUp: TreeSetUp; gates: string | null; budgetMs: number } {
  const { copyFiles, install, preGate, turnTimeoutMs } = config;
  return {
    setUp: { copyFiles, install, preGate, timeoutMs: turnTimeoutMs },
    gates: allOf([preGate, config.qualityGates, config.gate]),
    budgetMs: config.proofBudgetMs ?? DEFAULT_BUDGET_MS,
  };
}
