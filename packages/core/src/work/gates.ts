import type { Effect } from '../engine/effects.ts';
import type { CommandResult } from '../ports/workspace.ts';
import type { Config } from '../rules/config/config.ts';

export interface Gate {
  /** Its key in the block. */
  name: 'install' | 'pre-gate' | 'quality-gates' | 'gate';
  command: string;
}

/** What must pass before a push, in order. `gate` stands in for CI, so it runs only without. */
export function gatesOf(config: Config, hasCi: boolean): Gate[] {
  const commands: [Gate['name'], string | null][] = [
    ['install', config.install],
    ['pre-gate', config.preGate],
    ['quality-gates', config.qualityGates],
    ['gate', hasCi ? null : config.gate],
  ];
  return commands.flatMap(([name, command]) => (command === null ? [] : { name, command }));
}

/** `number` is the issue or pull request that its progress lines name. */
export function runGate(
  { name, command }: Gate,
  workdir: string,
  config: Config,
  number?: number,
): Extract<Effect, { type: 'install' | 'gate' }> {
  const request = { workdir, command, timeoutMs: config.turnTimeoutMs };
  return name === 'install' ? { type: 'install', request } : { type: 'gate', name, number, request };
}

export function describeGateFailure({ name }: Gate, { timedOut, exitCode }: CommandResult): string {
  if (timedOut) return `${name} did not end within turn-timeout`;
  return exitCode === null ? `${name} failed` : `${name} failed with exit ${exitCode}`;
}
