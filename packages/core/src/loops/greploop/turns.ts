import type { Acceptance } from '../../engine/loop.ts';
import type { Brief, Section } from '../../model/brief.ts';
import { reportedFixes } from '../../rules/findings/fix-plan.ts';
import { latestEntries, recordRulings, toFix, untriaged } from '../../rules/findings/ledger.ts';
import { judge } from '../../rules/findings/triage.ts';
import { agentCommitMessage } from '../../rules/text/commit-text.ts';
import type { FindingsJob } from '../../tasks/findings-brief.ts';
import { fixBrief } from '../../tasks/fix.ts';
import type { TaskResult } from '../../tasks/results.ts';
import { triageBrief } from '../../tasks/triage.ts';
import { SUMMARY_PATH } from '../../work/summary-finding.ts';
import type { BranchPlace } from './branch-state.ts';
import { reproSections, section, usersWords } from './history.ts';
import { type BranchJournal, type Run, type Running, withRun } from './journal.ts';
import { describeLedger } from './ledger-lines.ts';

export function briefToTriage(place: BranchPlace, journal: Running): Brief {
  const { run } = journal;
  const findings = untriaged(run.ledger);
  const isSummary = findings.some(({ path }) => path === SUMMARY_PATH);
  const title = `triage ${isSummary ? 'the summary of ' : ''}review ${run.reviews.length}`;
  const verdicts = isSummary ? section('The verdicts so far', describeLedger(run.ledger)) : [];
  const repros = reproSections(
    run,
    latestEntries(run.ledger).filter(({ ruling }) => ruling === null),
  );
  return triageBrief({ ...jobFor(place, journal, title, [...verdicts, ...repros]), findings, isSummary });
}

export function briefToFix(place: BranchPlace, journal: Running): Brief {
  const { run } = journal;
  const refusal = section(
    'A git hook refused the commit of your fixes. Put that right, and leave the hook as it is',
    run.round?.refusals.slice(-1) ?? [],
  );
  const entries = toFix(run.ledger);
  const title = `fix the findings of review ${run.reviews.length}`;
  return fixBrief({
    ...jobFor(place, journal, title, [...refusal, ...reproSections(run, entries)]),
    entries,
  });
}

function jobFor({ root }: BranchPlace, journal: Running, title: string, more: Section[]): FindingsJob {
  const { run } = journal;
  const sections = [
    ...section('The base that the branch is reviewed against', run.base === null ? [] : [run.base]),
    ...usersWords(journal),
    ...more,
  ];
  return { id: `greploop-${run.id}-${run.turn}`, workdir: root, title, head: run.head, sections };
}

export function acceptResult(
  journal: Running,
  brief: Brief,
  { task, result }: TaskResult,
): Acceptance<BranchJournal> {
  const { run } = journal;
  const taken = (change: Partial<Run>): Acceptance<BranchJournal> => ({
    journal: withRun(journal, { ...change, turn: run.turn + 1 }),
  });
  if (result.outcome === 'blocked') {
    return taken({ stops: [{ code: 'blocked', message: `the agent is blocked: ${result.reason}` }] });
  }
  if (result.outcome === 'question') {
    const message = `the agent asks: ${result.question} ${result.context} (reply with: ${result.replyWith})`;
    return taken({
      stops: [{ code: 'question', message }],
      answers: [...run.answers, `You asked: ${result.question}`],
    });
  }
  if (task === 'triage') {
    const judged = judge(untriaged(run.ledger), result.verdicts, { canEscalate: false });
    if ('problem' in judged) return judged;
    return taken({ ledger: recordRulings(run.ledger, judged.rulings), isLedgerShown: false });
  }
  if (task !== 'fix' || !run.round) return { problem: `greploop did not ask for a ${task} result` };
  const { files, fixes } = reportedFixes(run.round.files, result, brief.workdir);
  const owners = fixes.map(({ id, files }) => ({ id, files }));
  const message = agentCommitMessage(result.commitMessage) ?? run.round.message;
  return taken({
    round: { ...run.round, message, files, fixes: [...run.round.fixes, ...owners], isReported: true },
  });
}
