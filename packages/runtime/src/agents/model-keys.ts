import type { Adapter } from '@agent-loop/core/internal';
import type { Environment } from '../processes/run-process.ts';

/** The variables that can hold the key of any of these tools. */
export function modelKeysOf(adapters: readonly Adapter[]): string[] {
  return adapters.flatMap(({ keys }) => keys ?? []);
}

/** For gates, installs and hooks, which run code that an agent wrote and need no model. */
export function withoutModelKeys({
  adapters,
  env,
}: {
  adapters: readonly Adapter[];
  env: Environment;
}): Environment {
  const keys = modelKeysOf(adapters);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !keys.includes(name)));
}
