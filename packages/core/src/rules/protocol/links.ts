import { proseOf } from '../text/prose.ts';

const CLOSING = /(?<![\w-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+([\w.-]+\/[\w.-]+)?#(\d+)\b/gi;

/** The issues of `repo` that a pull request's body closes, in the order written. */
export function closedIssues(body: string, repo: string): number[] {
  const links = [...proseOf(body).matchAll(CLOSING)];
  const own = links.filter(([, named]) => named === undefined || named.toLowerCase() === repo.toLowerCase());
  return [...new Set(own.map(([, , number]) => Number(number)))];
}
