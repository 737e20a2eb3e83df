import { Refusal } from '../refusal.ts';
import type { Permission, User } from '../users.ts';

/** The permissions of which a path needs one. The first match wins, and any other path is metadata. */
const NEEDS: [RegExp, Permission[]][] = [
  [/^actions\//, ['actions']],
  [/^(check-runs\/|commits\/.+\/check-runs$)/, ['checks']],
  [/^(statuses\/|commits\/.+\/status(es)?$)/, ['statuses']],
  [/^branches\/.+\/protection$/, ['administration']],
  [/^(contents|git|commits|compare|branches|activity|pulls\/\d+\/merge)\b/, ['contents']],
  [/^pulls\b/, ['pull_requests']],
  [/^(labels|milestones|issues\/comments|issues\/\d+\/(comments|labels))\b/, ['issues', 'pull_requests']],
  [/^issues\b/, ['issues']],
];

/** Refuses what a fine-grained token or an App's was not given. `path` follows the repository's name. */
export function requireGrant({ grants, isBot }: User, method: string, path: string): void {
  const needs = NEEDS.find(([pattern]) => pattern.test(path))?.[1];
  const level = method === 'GET' ? 'read' : 'write';
  if (grants === null || needs === undefined) return;
  if (needs.some((name) => grants[name] === 'write' || grants[name] === level)) return;
  throw new Refusal(
    403,
    `Resource not accessible by ${isBot ? 'integration' : 'personal access token'}`,
    null,
    {
      'x-accepted-github-permissions': needs.map((name) => `${name}=${level}`).join('; '),
    },
  );
}
