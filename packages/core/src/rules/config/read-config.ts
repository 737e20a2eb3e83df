import { OutsideCallError, UsageError } from '../../model/errors.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Config, ConfigReading } from './config.ts';
import { parseConfig } from './parse-config.ts';

/** From the default branch, so that a pull request cannot change its own gate. */
export async function readConfig(forge: Pick<Forge, 'file'>): Promise<ConfigReading> {
  try {
    return parseConfig(await forge.file('AGENTS.md'));
  } catch (error) {
    if (!(error instanceof OutsideCallError) || error.failure === 'credentials') throw error;
    return {
      kind: 'unreadable',
      problem: `could not read AGENTS.md on the default branch: ${error.message}`,
    };
  }
}

/** For a command that cannot go on without its settings. */
export function configOf(reading: ConfigReading): Config {
  if ('config' in reading) return reading.config;
  if (reading.kind === 'invalid') throw new UsageError(reading.problem);
  throw new OutsideCallError(reading.problem, 'transient');
}
