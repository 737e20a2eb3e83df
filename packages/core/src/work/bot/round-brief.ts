import type { Brief, Task } from '../../model/brief.ts';
import { reportedFixes } from '../../rules/findings/fix-plan.ts';
import { recordRulings, toFix, untriaged } from '../../rules/findings/ledger.ts';
import { judge } from '../../rules/findings/triage.ts';
import { fixBrief } from '../../tasks/fix.ts';
import { pullSection, withheldSections } from '../../tasks/pull-sections.ts';
import type { TaskResult } from '../../tasks/results.ts';
import { threadSections } from '../../tasks/thread-sections.ts';
import { triageBrief } from '../../tasks/triage.ts';
import { worktreeSections } from '../brief.ts';
import type { Materials } from '../materials.ts';
import type { InWorktree } from '../step.ts';
import { SUMMARY_PATH } from '../summary-finding.ts';
import { NEW_SHIPMENT, type Round, type Turn } from '../turn-state.ts';
import type { InRound } from './review.ts';
import { shortSentence } from './wording.ts';

/** The brief, and those of the operator's posts that it holds. */
export function composeRoundBrief(
  at: InRound & InWorktree,
  task: Task,
  { rules }: Materials,
): { brief: Brief; answers: string[] } {
  const { job, turn, checkout } = at;
  const { round } = turn;
  const { snapshot, conversation } = job.review;
  const { pull } = snapshot;
  const thread = threadSections(conversation, new Set(turn.answers));
  const common = {
    id: `${turn.id}-${task === 'triage' ? 0 : turn.setbacks.length + 1}`,
    workdir: checkout.workdir,
    title: `${task} the findings on #${pull.number} (round ${round.number})`,
    head: turn.head,
    pr: pull.number,
    sections: [
      pullSection(pull),
      ...thread.sections,
      ...withheldSections(snapshot.linkedIssue, snapshot, job.config),
      ...(task === 'fix' ? worktreeSections(at) : []),
      ...rules,
    ],
  };
  const findings = untriaged(round.ledger);
  const isSummary = findings.length === 1 && findings[0]?.path === SUMMARY_PATH;
  const brief =
    task === 'triage'
      ? triageBrief({ ...common, findings, isSummary, canEscalate: true })
      : fixBrief({ ...common, entries: toFix(round.ledger), withGuide: true });
  return { brief, answers: thread.answers };
}

export function acceptInRound(
  round: Round,
  brief: Brief,
  { task, result }: TaskResult,
): Partial<Turn> | { problem: string } {
  if (task !== 'triage' && task !== 'fix') return { problem: 'no turn is open for this result' };
  const taken = (changes: Partial<Round>): Partial<Turn> => ({
    round: { ...round, ...changes },
    brief: null,
  });
  if (result.outcome === 'blocked')
    return taken({ problem: `the agent is blocked: ${shortSentence(result.reason)}`, isBlocked: true });
  if (result.outcome === 'question') return taken({ question: result });
  if (result.outcome === 'triaged') {
    const judged = judge(untriaged(round.ledger), result.verdicts, { canEscalate: true });
    return 'problem' in judged ? judged : taken({ ledger: recordRulings(round.ledger, judged.rulings) });
  }
  const { files, fixes } = reportedFixes(round.files, result, brief.workdir);
  const summary = round.summary || result.summary;
  return { ...taken({ files, fixes: [...round.fixes, ...fixes], summary }), shipment: NEW_SHIPMENT };
}
