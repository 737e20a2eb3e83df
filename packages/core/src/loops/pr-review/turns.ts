import type { Acceptance } from '../../engine/loop.ts';
import type { Brief, Section } from '../../model/brief.ts';
import { reportedFixes } from '../../rules/findings/fix-plan.ts';
import { recordRulings, toFix, untriaged } from '../../rules/findings/ledger.ts';
import { judge } from '../../rules/findings/triage.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import { tail } from '../../rules/text/excerpts.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { fixBrief } from '../../tasks/fix.ts';
import type { TaskResult } from '../../tasks/results.ts';
import { threadSections } from '../../tasks/thread-sections.ts';
import { triageBrief } from '../../tasks/triage.ts';
import type { ReadyCheckout } from '../../work/checkout.ts';
import { gatesOf } from '../../work/gates.ts';
import { NEW_SHIPMENT } from '../../work/ship.ts';
import { SUMMARY_PATH } from '../greploop/review.ts';
import { type Round, type Rounds, withRound } from './journal.ts';
import type { Table } from './table.ts';
import { sentence } from './wording.ts';

const MAX_OUTPUT = 8000;

/** The brief, and those of the operator's posts that it holds. */
export function composeBrief(
  table: Table,
  round: Round,
  task: 'triage' | 'fix',
  checkout: ReadyCheckout,
): Pick<Round, 'brief' | 'answers'> {
  const { pull } = table.snapshot;
  const thread = threadSections(table.conversation, new Set(round.answers));
  const description = visibleText(readMarker(pull.body)?.text ?? pull.body);
  const job = {
    id: `${round.id}-${task === 'triage' ? 0 : round.setbacks.length + 1}`,
    workdir: checkout.workdir,
    title: `${task} the findings on #${pull.number} (round ${round.number})`,
    head: round.head,
    pr: pull.number,
    sections: [
      {
        title: `Pull request #${pull.number}`,
        text: `${visibleText(pull.title)}\nBase: origin/${pull.base}\n\n${description}`,
      },
      ...thread.sections,
      ...(task === 'fix' ? fixSections(table, round, checkout) : []),
      ...(table.rules ?? []),
    ],
  };
  const findings = untriaged(round.ledger);
  const isSummary = findings.length === 1 && findings[0]?.path === SUMMARY_PATH;
  const brief =
    task === 'triage'
      ? triageBrief({ ...job, findings, isSummary, canEscalate: true })
      : fixBrief({ ...job, entries: toFix(round.ledger), withGuide: true });
  return { brief, answers: thread.answers };
}

function fixSections({ config }: Table, { setbacks }: Round, { installFailure }: ReadyCheckout): Section[] {
  const setback = setbacks.at(-1);
  const output = (text: string): string => tail(text || '(no output)', MAX_OUTPUT);
  const commands = gatesOf(config, false).map(({ name, command }) => `${name}: ${command}`);
  const sections: [string, string | undefined][] = [
    [
      'The install failed in the working folder',
      installFailure === null ? undefined : output(installFailure),
    ],
    [
      `Your fixes are in the folder but were not pushed, because ${setback?.problem}. Put that right`,
      setback && output(setback.output),
    ],
    ["The project's commands, which run after you", commands.join('\n')],
  ];
  return sections.flatMap(([title, text]) => (text ? { title, text } : []));
}

export function acceptResult(rounds: Rounds, brief: Brief, { task, result }: TaskResult): Acceptance<Rounds> {
  const { round } = rounds;
  if (round === null || (task !== 'triage' && task !== 'fix'))
    return { problem: 'no turn is open for this result' };
  const taken = (change: Partial<Round>): Acceptance<Rounds> => ({
    journal: withRound(rounds, round, { ...change, brief: null }),
  });
  if (result.outcome === 'blocked')
    return taken({ problem: `the agent is blocked: ${sentence(result.reason)}`, isBlocked: true });
  if (result.outcome === 'question') return taken({ question: result });
  if (result.outcome === 'triaged') {
    const judged = judge(untriaged(round.ledger), result.verdicts, { canEscalate: true });
    return 'problem' in judged ? judged : taken({ ledger: recordRulings(round.ledger, judged.rulings) });
  }
  const { files, fixes } = reportedFixes(round.files, result, brief.workdir);
  return taken({
    files,
    fixes: [...round.fixes, ...fixes],
    summary: round.summary || result.summary,
    shipment: NEW_SHIPMENT,
  });
}
