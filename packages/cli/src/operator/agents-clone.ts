import { onlyTheOperator, operatorCommandIn } from '@agent-loop/core/guard';
import { UsageError } from '@agent-loop/core/internal';
import { roleCloneOf } from '@agent-loop/runtime';
import type { Context } from '../context.ts';

/** The guard refuses the same commands. This holds where a tool runs no hook. */
export function refuseInAgentsClone(args: readonly string[], { cwd }: Context): void {
  const command = operatorCommandIn(args);
  if (command !== null && roleCloneOf(cwd) !== null) throw new UsageError(onlyTheOperator(command));
}
