// What the agents of a run are told of it so far.
import type { Section } from '../../model/brief.ts';
import type { TriedRepro } from '../../model/proof.ts';
import type { ReviewHistory } from '../../ports/local-reviewer.ts';
import type { LedgerEntry } from '../../rules/findings/ledger.ts';
import { describeRepros } from '../../work/proof/for-agents.ts';
import type { Run, Running } from './journal.ts';
import { describeFinding } from './ledger-lines.ts';

export function section(title: string, lines: string[]): Section[] {
  return lines.length === 0 ? [] : [{ title, text: lines.join('\n') }];
}

export function usersWords({ run, turnedDown }: Running): Section[] {
  return [
    ...section('What the user has turned down', turnedDown),
    ...section("The user's answers", run.answers),
  ];
}

function reproOf({ reviews }: Run, { review, finding }: LedgerEntry): TriedRepro | undefined {
  return reviews[review - 1]?.repros?.[finding.id];
}

export function historyOf(journal: Running): ReviewHistory {
  const { run } = journal;
  const { entries } = run.ledger;
  const reproduced = entries.flatMap((entry) => {
    const tried = reproOf(run, entry);
    return tried?.outcome === 'fails' ? { entry, tried } : [];
  });
  // The last verdict on a repro counts.
  const latest = new Map(reproduced.map((each) => [JSON.stringify(each.tried.repro), each]));
  const verdicts = entries.map(({ finding, span, ruling, fixedIn }) => {
    const verdict = fixedIn ? `fixed in ${fixedIn.slice(0, 7)}` : `${ruling?.verdict}: ${ruling?.evidence}`;
    return `${describeFinding({ ...finding, ...span })} (${verdict})`;
  });
  return {
    id: `greploop-${run.id}-${run.turn}-review`,
    sections: [...usersWords(journal), ...section('Earlier findings, and what became of each', verdicts)],
    fixed: [...latest.values()].flatMap(({ entry, tried }) =>
      entry.fixedIn === null ? [] : { finding: { ...entry.finding, ...entry.span }, tried },
    ),
    spends: run.spends,
  };
}

/** What code saw when it ran the repros of these findings. */
export function reproSections(run: Run, entries: LedgerEntry[]): Section[] {
  return entries.flatMap((entry) => {
    const tried = reproOf(run, entry);
    if (tried === undefined) return [];
    const files = tried.repro?.files.map(({ path, text }) => `\n--- ${path}\n${text}`) ?? [];
    const use =
      tried.outcome === 'fails' ? 'which code runs again after the fix' : 'which does not reproduce it';
    return section(`The repro of finding ${entry.finding.id}, ${use}`, [describeRepros([tried]), ...files]);
  });
}
