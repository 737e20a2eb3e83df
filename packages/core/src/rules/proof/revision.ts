// How an agent's criteria become the job's checks.
import type { GivenCheck, JudgedCheck, ProofRecord } from '../../model/proof.ts';
import type { Criterion } from '../../model/result-parts.ts';
import { oneLine } from '../text/characters.ts';
import { clip } from '../text/excerpts.ts';

/** The checks are posted with their verdicts, in one comment. */
const MAX_CHECKS_LENGTH = 16_000;
const MAX_CHECKS = 50;
const MAX_CRITERION = 500;

/** A command may name the agent's folder, and must run in ours. */
export function relativeCommand(command: string, workdir: string): string {
  return command.replaceAll(workdir, '.');
}

export function checksIn(criteria: readonly Criterion[], workdir: string): GivenCheck[] {
  return criteria.map(({ criterion, check, keeps }) => ({
    criterion: clip(oneLine(criterion), MAX_CRITERION),
    command: check === undefined ? null : relativeCommand(check, workdir),
    keeps: check !== undefined && keeps === true,
  }));
}

/** Why these cannot be recorded; null when they can. */
export function checksTooLarge(checks: readonly GivenCheck[]): string | null {
  if (checks.length <= MAX_CHECKS && JSON.stringify(checks).length <= MAX_CHECKS_LENGTH) return null;
  return `give at most ${MAX_CHECKS} criteria, in ${MAX_CHECKS_LENGTH} characters with their checks: move a long command into a test file`;
}

export function hasCommand(checks: readonly GivenCheck[]): boolean {
  return checks.some(({ command }) => command !== null);
}

export function asGiven(checks: readonly GivenCheck[]): GivenCheck[] {
  return checks.map(({ criterion, command, keeps }) => ({ criterion, command, keeps }));
}

export function areSameChecks(one: readonly GivenCheck[], other: readonly GivenCheck[]): boolean {
  return JSON.stringify(asGiven(one)) === JSON.stringify(asGiven(other));
}

/** A reviewer fills gaps and adds checks, and can take none away. */
export function withReviewersChecks(
  earlier: readonly GivenCheck[],
  given: readonly GivenCheck[],
): GivenCheck[] {
  let checks = asGiven(earlier);
  for (const check of given) {
    const isGap = ({ criterion, command }: GivenCheck): boolean =>
      command === null && isSameText(criterion, check.criterion);
    const gap = check.command === null ? -1 : checks.findIndex(isGap);
    const isNew =
      check.command === null
        ? earlier.length === 0
        : checks.every(({ command }) => command !== check.command);
    const next = gap >= 0 ? checks.with(gap, check) : checks.concat(isNew ? check : []);
    if (checksTooLarge(next) === null) checks = next;
  }
  return checks;
}

function isSameText(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** What a reviewer must be told when the executor replaces these checks with those. */
export function flagsForRevision(
  earlier: readonly JudgedCheck[],
  checks: readonly GivenCheck[],
): ProofRecord['flags'] {
  return earlier.flatMap(({ criterion, command, keeps, verdict }) => {
    const heir = checks.find((check) => isSameText(check.criterion, criterion));
    const same = heir?.command === command ? heir : checks.find((check) => check.command === command);
    // A check that another criterion already had is no check of this one.
    const hasMoved = same && heir === undefined;
    if (command === null || ((same === heir || hasMoved) && same && (keeps || !same.keeps))) return [];
    const now = hasMoved ? same : heir;
    const what = !now?.command ? 'dropped' : now.command === command ? 'marked `keeps`' : 'changed';
    const wasRefuted = verdict === 'refuted';
    const text = `the check of "${clip(criterion, 100)}" was ${wasRefuted ? 'refuted and then ' : ''}${what}; it was: ${clip(oneLine(command), 200)}`;
    return { text, isGrave: wasRefuted && (what !== 'changed' || (now?.keeps === true && !keeps)) };
  });
}
