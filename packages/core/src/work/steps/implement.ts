// From an issue to its pull request.

import { say } from '../../engine/effects.ts';
import { act, ask } from '../../engine/loop.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { agentSentence } from '../../rules/text/agent-text.ts';
import { agentTitle } from '../../rules/text/commit-text.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import type { ResultOf } from '../../tasks/results.ts';
import { inspectChange } from '../change.ts';
import { deliver } from '../deliver.ts';
import { authorship } from '../description.ts';
import { withoutTurn } from '../journal.ts';
import { criteriaMark } from '../proof/before-push.ts';
import { refused } from '../shipment.ts';
import type { InWorktree, Move, TurnSteps } from '../step.ts';
import { pullText } from '../wording.ts';
import { claimFirst, postInsteadOfCode } from './propose.ts';
import { parkUnpushed, taskSteps } from './role-turn.ts';

const MAX_TITLE = 200;
const LISTS_CRITERIA = /criteri|done when|^\s*([-*+]|\d+[.)])\s/im;

export const implementSteps: TurnSteps = {
  ...taskSteps('implement', (at, result) =>
    result.outcome === 'done' ? openPull(at, result) : postInsteadOfCode(at, result),
  ),
  begin: claimFirst,
};

function openPull(at: InWorktree, done: Extract<ResultOf<'implement'>, { outcome: 'done' }>): Move {
  const { job, journal, turn } = at;
  const { number } = job.ref;
  const { shipment, change, branch } = turn;
  const issuesTitle = agentSentence(visibleText(job.issue?.issue.title ?? '')).slice(0, MAX_TITLE);
  const title = agentTitle(done.title) ?? (issuesTitle || `Implement #${number}`);
  const delivering = deliver(at, {
    message: `${title}\n\nFor #${number}.`,
    inspect: ({ head }) =>
      change?.isEmpty
        ? act([], refused(at, 'it changes nothing', 'The diff against the base is empty.'))
        : inspectChange(at, head),
    giveUp: parkUnpushed(journal),
  });
  if (delivering) return delivering;

  const text = pullText(done, {
    issue: number,
    issueHasCriteria: LISTS_CRITERIA.test(job.issue?.issue.body ?? ''),
    isUnproven: criteriaMark(at)?.hasChecks === false,
    template: turn.template,
    flags: change?.flags ?? [],
    gateOn: shipment?.phase === 'pushed' && shipment.passed.includes('gate') ? shipment.head : null,
  });
  const body = withMarker(text, {
    id: turn.id,
    kind: 'pull',
    answers: turn.answers,
    ...authorship(title, text),
    ...criteriaMark(at),
  });
  return ask(
    [
      say('opening', `opening a pull request from ${branch}`, number),
      // The default branch may have been renamed during the turn.
      { type: 'open-pull', branch, base: job.run.defaultBranch, title, body },
    ],
    (outcome) => ({ ...withoutTurn(journal), pull: (outcome.kind === 'done' ? outcome.id : null) ?? null }),
  );
}
