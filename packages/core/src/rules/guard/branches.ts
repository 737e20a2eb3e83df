import type { RepositoryFacts } from './facts.ts';
import { type Refusal, unreadable, writesDefaultBranch } from './refusals.ts';
import { UNKNOWN } from './shell/invocation.ts';

const USUAL_DEFAULTS = ['main', 'master'];

export function defaultBranchesOf(repository: RepositoryFacts | null): string[] {
  const recorded = repository?.defaultBranches() ?? [];
  return recorded.length > 0 ? recorded : USUAL_DEFAULTS;
}

/** Judges a write to a ref, which may hold `*` or unknown text. */
export function judgeDestination(ref: string, repository: RepositoryFacts | null): Refusal {
  const branch = defaultBranchesOf(repository).find((name) =>
    [name, `heads/${name}`, `refs/heads/${name}`].some((spelling) => mayBe(ref, spelling)),
  );
  if (branch === undefined) return null;
  if (!ref.includes(UNKNOWN)) return writesDefaultBranch(branch);
  return unreadable('which branch this would change', 'Write out the name: `git push origin BRANCH`.');
}

function mayBe(pattern: string, name: string): boolean {
  const [start = '', ...rest] = pattern.replaceAll('*', UNKNOWN).split(UNKNOWN);
  const end = rest.at(-1);
  return end === undefined ? start === name : name.startsWith(start) && name.endsWith(end);
}
