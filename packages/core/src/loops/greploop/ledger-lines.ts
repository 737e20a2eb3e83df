import { type Finding, levelOf, placeOf, titleOf } from '../../model/finding.ts';
import { entriesByIssue, type Ledger, type LedgerEntry, seenCount } from '../../rules/findings/ledger.ts';
import { oneLine } from '../../rules/text/characters.ts';

/** `P0 security src/a.ts:3 Title`. */
export function describeFinding(
  finding: Pick<Finding, 'severity' | 'isSecurity' | 'path' | 'startLine' | 'endLine' | 'body'>,
): string {
  return oneLine(`${levelOf(finding)} ${placeOf(finding)} ${titleOf(finding)}`);
}

/** Each finding as it was last reported, with how often it was seen and what became of it. */
export function describeLedger(ledger: Ledger): string[] {
  return [...entriesByIssue(ledger)].flatMap(([issue, history]) =>
    history
      .filter((entry) => entry.review === history.at(-1)?.review)
      .map((entry) => {
        const state = stateOf(entry, ledger).padEnd(9);
        return `${issue}. ${state} seen ${seenCount(history)}x  ${describeFinding(entry.finding)}`;
      }),
  );
}

function stateOf({ ruling, fixedIn, review }: LedgerEntry, ledger: Ledger): string {
  if (fixedIn !== null && review < ledger.reviews) return 'GONE';
  return ruling?.verdict.toUpperCase() ?? 'UNTRIAGED';
}
