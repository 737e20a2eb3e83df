import { proseOf } from '../text/prose.ts';

const REPO = String.raw`([\w.-]{1,100}/[\w.-]{1,100})`;
const CLOSING = new RegExp(
  String.raw`(?<![\w-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+` +
    String.raw`(?:${REPO}?#|GH-|(?:<|\[[^[\]\n]{1,200}\]\()?https?://[^\s/]{1,200}/${REPO}/issues/)(\d+)\b`,
  'gi',
);

/** The issues of `repo` that a pull request's body closes, in the order written. */
export function closedIssues(body: string, repo: string): number[] {
  const links = [...proseOf(body).matchAll(CLOSING)];
  const own = links.filter(
    ([, short, linked]) => (short ?? linked ?? repo).toLowerCase() === repo.toLowerCase(),
  );
  return [...new Set(own.map(([, , , number]) => Number(number)))];
}
