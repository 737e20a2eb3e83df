import type { Forge } from '../../ports/forge.ts';
import { readClaims } from '../protocol/claims.ts';
import { closedIssues } from '../protocol/links.ts';
import { includesName, isTrusted } from '../protocol/trust.ts';
import type { QueueRules } from './queue.ts';

export interface Resumable {
  issue: number;
  pull: number;
}

/** The lowest issue that this clone claimed and opened a pull request for, and that was unparked since. */
export async function findResumable(
  forge: Pick<Forge, 'repository' | 'openIssues' | 'openPulls' | 'issue'>,
  rules: QueueRules,
  { clone, skip = [] }: { clone: string; skip?: readonly number[] },
): Promise<Resumable | null> {
  const [{ name }, issues, pulls] = await Promise.all([
    forge.repository(),
    forge.openIssues(),
    forge.openPulls(),
  ]);
  const free = new Set(
    issues
      .filter(
        ({ labels }) =>
          !includesName(labels, rules.inProgressLabel) && !includesName(labels, rules.blockedLabel),
      )
      .map(({ number }) => number),
  );
  const candidates = pulls
    .filter(({ isFork, author }) => !isFork && isTrusted(author, rules))
    .flatMap((pull) => closedIssues(pull.body, name).map((issue) => ({ issue, pull })))
    .filter(({ issue }) => free.has(issue) && !skip.includes(issue))
    .sort((left, right) => left.issue - right.issue || right.pull.number - left.pull.number);

  for (const { issue, pull } of candidates) {
    const claims = readClaims((await forge.issue(issue))?.comments ?? [], rules);
    const newest = claims.findLast(({ login }) => includesName([login], pull.author?.login ?? ''));
    if (newest?.clone === clone) return { issue, pull: pull.number };
  }
  return null;
}
