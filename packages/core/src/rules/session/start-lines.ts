import { type Role, roleName } from '../../model/roles.ts';
import type { Config } from '../config/config.ts';
import { oneLine } from '../text/characters.ts';

const TITLES: Record<Role, string> = { executor: 'Executor', reviewer: 'Reviewer', qa: 'QA' };

/** What an open agent says of itself. */
export interface Start {
  role: Role;
  model?: string;
  effort?: string;
  milestone?: string;
}

/** The first lines of a start. Those with `⚠` say how it differs from `models`. */
export function startLines({ role, model, effort, milestone }: Start, models: Config['models']): string[] {
  const wanted = models[role];
  const warn = (asked: string, given: string | undefined, flag: string): string =>
    `⚠ models asks for ${asked} for the ${roleName(role)}, but this session ${given ? `has ${given}` : `gave no ${flag}`}`;
  const lines = [[TITLES[role], model || 'unknown model', effort || 'unknown effort'].join(' · ')];
  if (role === 'executor') lines.push(`Track: ${milestone ?? 'all milestones'}`);
  if (wanted && !isSameModel(wanted.model, model ?? '')) lines.push(warn(wanted.model, model, '--model'));
  if (wanted?.effort && wanted.effort !== effort?.toLowerCase())
    lines.push(warn(`${wanted.effort} effort`, effort, '--effort'));
  return lines.map(oneLine);
}

/** `models` may hold an alias, such as `opus`, where the agent gives its whole id. */
function isSameModel(wanted: string, given: string): boolean {
  const words = (name: string): string => `-${name.toLowerCase().replace(/[^a-z\d]+/g, '-')}-`;
  return words(given).includes(words(wanted));
}
