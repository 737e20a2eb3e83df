// What code runs of a reviewer's result before that is posted.

import { warn } from '../../engine/effects.ts';
import type { Act } from '../../engine/loop.ts';
import type { JudgedCheck } from '../../model/proof.ts';
import { roleName } from '../../model/roles.ts';
import { proverOf } from '../../rules/proof/reasons.ts';
import { firstCriteria, verdictsOnHead } from '../../rules/proof/record.ts';
import { areSameChecks, checksIn, hasCommand, withReviewersChecks } from '../../rules/proof/revision.ts';
import { isRefutationWaived } from '../../rules/proof/waiver.ts';
import { judgedHead } from '../change.ts';
import { threadOf } from '../job.ts';
import { endTurn, type Journal, withTurn } from '../journal.ts';
import type { AtWork, InWorktree } from '../step.ts';
import type { Approved, Found } from '../wording.ts';
import { describeChecks } from './for-agents.ts';
import { notOnOrigin, prove, treeRequest, tryOf } from './prove.ts';
import { lacksVerdicts } from './prove-head.ts';
import { type ReproPlan, reproduce, rerunEarlier } from './reproduce.ts';
import { earlierProof, factsOf, runnableRepros } from './sources.ts';

/** Before the brief: what the repros of earlier findings do on this head. */
export function rerunRepros(at: InWorktree): Act<Journal> | null {
  return rerunEarlier(runnableRepros(at.job, at.job.conversation?.timeline ?? []), reproPlan(at));
}

/** Null once the verdict may be posted. */
export function proveVerdict(at: InWorktree, verdict: Approved | Found): Act<Journal> | null {
  if (at.job.config.proof === 'off') return null;
  return verdict.outcome === 'approve'
    ? proveApproval(at, verdict)
    : reproduce(verdict.findings, reproPlan(at));
}

function proveApproval(at: InWorktree, { criteria }: Approved): Act<Journal> | null {
  const { job, journal, turn, checkout } = at;
  const facts = factsOf(job);
  if (facts === null) return null;
  const earlier = earlierProof(at);
  const before = earlier?.checks ?? firstCriteria(facts.conversation);
  const checks = withReviewersChecks(before, checksIn(criteria, checkout.workdir));
  if (hasCommand(checks) && !areSameChecks(checks, before) && journal.proof?.madeFor !== tryOf(turn)) {
    return prove(at, {
      head: judgedHead(at),
      checks,
      flags: earlier?.flags ?? [],
      lacksCommands: earlier?.lacksCommands === true && checks.some(({ command }) => command === null),
      prover: proverOf(facts),
      next(proved, record) {
        const refuted = record.checks.filter(
          ({ verdict, command }) =>
            verdict === 'refuted' && before.every((check) => check.command !== command),
        );
        // The fault may be in the command, so it is not recorded before the reviewer has seen it.
        return refuted.length > 0 && turn.setbacks.length === 0
          ? sendBack(at, 'a check that it gives is refuted', describeChecks(refuted))
          : proved;
      },
    });
  }
  // The forge may not show yet what this turn has just posted.
  const own = journal.proof?.madeFor === tryOf(turn) ? journal.proof.record : null;
  const isRefuted = ({ verdict }: JudgedCheck): boolean => verdict === 'refuted';
  const isClear = own
    ? !own.checks.some(isRefuted)
    : !lacksVerdicts(job) && !verdictsOnHead(facts).some(isRefuted);
  if (isClear || isRefutationWaived(facts)) return null;
  const message = `the ${roleName(turn.role)}'s approval is not posted, because a check is refuted or has not been run`;
  return endTurn(journal, [warn('approval-withheld', message, threadOf(job))]);
}

function reproPlan(at: InWorktree): ReproPlan<Journal> {
  const { journal, turn, checkout } = at;
  return {
    state: turn.repros ?? {},
    workdir: checkout.workdir,
    tree: treeRequest(at, judgedHead(at)),
    work: { role: turn.role, stage: 'finish' },
    store: (repros) => withTurn(journal, turn, { repros }),
    sendBack: turn.setbacks.length > 0 ? null : (problem, output) => sendBack(at, problem, output),
    headMissing: () => notOnOrigin(journal, judgedHead(at)),
  };
}

function sendBack({ journal, turn }: AtWork, problem: string, output: string): Journal {
  const setbacks = [...turn.setbacks, { problem, output }];
  return withTurn(journal, turn, {
    setbacks,
    brief: null,
    result: null,
    repros: { earlier: turn.repros?.earlier },
  });
}
