import { warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import { describeLeftAlone } from '../../rules/findings/fix-plan.ts';
import { inspectFix } from '../../rules/findings/inspect-fix.ts';
import { recordFix } from '../../rules/findings/ledger.ts';
import { changedPaths } from '../../rules/findings/line-map.ts';
import { changeOf } from '../change.ts';
import { deliver } from '../deliver.ts';
import { type Journal, withRound, withTurn } from '../journal.ts';
import { refused } from '../shipment.ts';
import type { InWorktree } from '../step.ts';
import type { Committed } from '../turn-state.ts';
import type { InRound } from './review.ts';
import { fixesOf } from './round-posts.ts';
import { commitMessage, shortSentence } from './wording.ts';

/** Delivers the files that the agent reported. What cannot be pushed ends the round, and parks nothing. */
export function deliverFixes(at: InRound & InWorktree): Act<Journal> | null {
  const { job, journal, turn } = at;
  const fail = (problem: string): Act<Journal> => act([], withRound(journal, turn, { problem }));
  return deliver(at, {
    message: commitMessage(job.review.bot.name, turn.round.number, fixesOf(turn.round)),
    paths: turn.round.files,
    inspect(shipment) {
      if (shipment.phase === 'unchanged') return fail('the agent reported no file that it changed');
      return shipment.phase === 'gates' && turn.change === null ? inspectFixes(at, shipment) : null;
    },
    giveUp: (problem, tries) => fail(`${problem} (${tries} tries)`),
  });
}

function inspectFixes(at: InRound & InWorktree, { head: commit, leftOut = [] }: Committed): Act<Journal> {
  const { job, journal, turn } = at;
  const { workdir } = at.checkout;
  const notes =
    leftOut.length > 0 ? [warn('left-alone', `in ${workdir}, ${describeLeftAlone(leftOut)}`)] : [];
  return ask([...notes, { type: 'diff', request: { workdir, from: turn.head, to: commit } }], (diff) => {
    const { isEmpty, flags } = changeOf(diff, job.config);
    if (isEmpty) return withRound(journal, turn, { problem: 'the fixes change nothing' });
    const round = { ...turn.round, files: changedPaths(diff) };
    const weakenings = inspectFix(diff, job.config).weakenings.map(
      ({ path, reason }) => `${path}: ${reason}`,
    );
    if (weakenings.length > 0) {
      const output = ['Undo these changes, and fix the cause instead:', ...weakenings].join('\n');
      return refused({ ...at, turn: { ...turn, round } }, 'a fix weakens a check', output);
    }
    return withTurn(journal, turn, {
      round: { ...round, ledgerAfter: recordFix(round.ledger, { commit, diff }) },
      change: { isEmpty, flags: flags.map((flag) => shortSentence(flag)) },
    });
  });
}
