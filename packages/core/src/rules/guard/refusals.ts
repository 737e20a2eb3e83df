/** Why a command is refused, and what to do instead. Null allows it. */
export type Refusal = string | null;

export const MERGE =
  'this command would merge a pull request, and only the operator merges. Leave it open and say that it is ready.';

export const FORGED_STATUS =
  'this command would report a passing check that no CI has run. Let CI or `agent-loop local-ci` report it.';

export function writesDefaultBranch(branch: string): string {
  return `this command would change the default branch (${branch}). Push a branch of your own and open a pull request.`;
}

export function unreadable(what: string, fix: string): string {
  return `the guard cannot read ${what}, so it refuses the command. ${fix}`;
}

export function firstRefusal<Item>(items: Iterable<Item>, judge: (item: Item) => Refusal): Refusal {
  for (const item of items) {
    const refusal = judge(item);
    if (refusal !== null) return refusal;
  }
  return null;
}
