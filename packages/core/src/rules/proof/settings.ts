import type { TreeSetUp } from '../../ports/prover.ts';
import type { Config } from '../config/config.ts';
import { allOf } from './commands.ts';

const DEFAULT_BUDGET_MS = 5 * 60_000;

/** What the block says about proving. */
export function proofSettings(
  config: Config,
  isContribution = false,
): { setUp: TreeSetUp; gates: string | null; budgetMs: number } {
  const { copyFiles, install, preGate, turnTimeoutMs } = config;
  const gates = allOf([preGate, config.qualityGates, config.gate]);
  const setUp = { copyFiles, install, preGate, timeoutMs: turnTimeoutMs, ownCommands: gates ? [gates] : [] };
  return {
    setUp: isContribution ? { ...setUp, copyFiles: [], isContribution } : setUp,
    gates,
    budgetMs: config.proofBudgetMs ?? DEFAULT_BUDGET_MS,
  };
}
