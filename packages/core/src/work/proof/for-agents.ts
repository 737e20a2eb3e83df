// What a brief says about proof.
import type { Section } from '../../model/brief.ts';
import type { JudgedCheck, TriedRepro } from '../../model/proof.ts';
import { failureExcerpt } from '../../rules/proof/excerpt.ts';
import { KEY_OF_UNSHOWN, keyOfRefuted } from '../../rules/proof/reasons.ts';
import { proofOfHead } from '../../rules/proof/record.ts';
import { describePlace, describeUntried } from '../../rules/proof/summary.ts';
import { proofFaults } from '../../rules/proof/waiver.ts';
import type { AtWork } from '../step.ts';
import { factsOf, runnableRepros } from './sources.ts';

/** Shared among the outputs of one section. */
const MAX_OUTPUT = 6000;

const REPRO_STATES: Record<TriedRepro['outcome'], string> = {
  fails: 'fails',
  passes: 'passes',
  inconclusive: 'could not be run to an end',
};

export function describeChecks(checks: readonly JudgedCheck[]): string {
  const share = MAX_OUTPUT / Math.max(1, checks.filter(({ output }) => output).length);
  return checks
    .map(({ criterion, command, keeps, verdict, reason, output }) =>
      [
        `${criterion}${keeps ? ' (keeps)' : ''}`,
        command && `$ ${command}`,
        `${verdict}: ${reason}`,
        output && failureExcerpt(output, share),
      ]
        .filter(Boolean)
        .join('\n'),
    )
    .join('\n\n');
}

export function describeRepros(repros: readonly TriedRepro[]): string {
  return repros
    .map(({ title, repro, outcome, output }) =>
      [
        `${title}: its repro ${REPRO_STATES[outcome]}`,
        repro && `$ ${repro.command}`,
        failureExcerpt(output, MAX_OUTPUT / repros.length),
      ]
        .filter(Boolean)
        .join('\n'),
    )
    .join('\n\n');
}

/** What the executor has to settle, each with the key that its summary answers. */
export function proofItems({ job, turn }: AtWork): { key: string; section: Section }[] {
  const facts = turn.task === 'address' ? factsOf(job) : null;
  if (facts === null) return [];
  const { refuted, unshown } = proofFaults(facts);
  const items = [];
  if (refuted.length > 0) {
    const title = 'Open: code has refuted these checks. Mend the code, the test or the check';
    items.push({
      key: keyOfRefuted(facts.snapshot.pull.head),
      section: { title, text: describeChecks(refuted) },
    });
  }
  if (unshown !== null) {
    const title = 'Open: each criterion needs a check that code can show. Give all `criteria` again';
    items.push({
      key: KEY_OF_UNSHOWN,
      section: { title, text: describeChecks(unshown) || 'No criterion has a check.' },
    });
  }
  return items;
}

export function proofSections({ job, turn }: AtWork): Section[] {
  const facts = factsOf(job);
  const record = facts && proofOfHead(facts)?.record;
  const sections: [string, string | null | undefined][] = [
    [
      'The checks, as code ran them on the head',
      record && describeChecks(record.checks.map(({ output: _, ...check }) => check)),
    ],
  ];
  if (turn.role === 'executor') {
    for (const { title, repro } of runnableRepros(job, job.conversation?.findings ?? [])) {
      const files = repro.files.map(({ path, text }) => `\n\n--- ${path}\n${text}`).join('');
      sections.push([
        'A repro, which code runs again before the push. Keep it as a regression test',
        `${title}\n$ ${repro.command}${files}`,
      ]);
    }
  } else {
    const unguarded = record && [...record.unguarded.map(describePlace), describeUntried(record)];
    sections.push(
      [
        'Flagged: checks that the executor dropped or changed',
        record?.flags.map(({ text }) => text).join('\n'),
      ],
      [
        'Changed expectations: the old version of each test fails on the head. Did the issue ask for that?',
        record?.changedExpectations.map(({ path, output }) => `${path}\n${output}`).join('\n\n'),
      ],
      [
        'Unguarded changes: no check fails when one of these is undone',
        unguarded?.filter(Boolean).join('\n'),
      ],
      [
        'The repros of earlier findings, as code ran them on the head',
        describeRepros(turn.repros?.earlier ?? []),
      ],
    );
  }
  return sections.flatMap(([title, text]) => (text ? { title, text } : []));
}
