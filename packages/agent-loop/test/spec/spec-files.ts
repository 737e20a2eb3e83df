import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseScenarios, type Scenario } from '@agent-loop/testkit/internal';

export const SPEC_FOLDER = fileURLToPath(new URL('../../../../spec', import.meta.url));
export const SCENARIO_FOLDER = join(SPEC_FOLDER, 'scenarios');

export function readBesideScenarios(path: string): string {
  return readFileSync(join(SCENARIO_FOLDER, path), 'utf8');
}

export function readScenarios(): Scenario[] {
  return readdirSync(SCENARIO_FOLDER)
    .filter((file) => file.endsWith('.txt'))
    .flatMap((file) => parseScenarios(readBesideScenarios(file), file));
}

export function nameOf({ rules, title }: Scenario): string {
  return `${rules.join(' ')}: ${title}`;
}
