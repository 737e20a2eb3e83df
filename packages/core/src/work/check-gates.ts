import { type Act, act, ask } from '../engine/loop.ts';
import { describeLeftAlone } from '../rules/findings/fix-plan.ts';
import { advanceCheckout, NEW_CHECKOUT, type PendingCheckout } from './checkout.ts';
import { describeGateFailure, gatesOf, runGate } from './gates.ts';
import { hasCi, threadOf } from './job.ts';
import { type Journal, withTurn } from './journal.ts';
import { DELIVERY, passed, refused, shipped } from './shipment.ts';
import type { AtWork, InWorktree } from './step.ts';
import type { Committed } from './turn-state.ts';

/** Runs the gates on a commit that is to be pushed. Null once all have passed. */
export function checkGates(at: InWorktree, commit: Committed): Act<Journal> | null {
  const { job, turn } = at;
  const gate = gatesOf(job.config, hasCi(job)).find(({ name }) => !commit.passed.includes(name));
  if (gate === undefined) return null;
  const { leftOut = [] } = commit;
  // A gate must not pass thanks to a file that the push would lack.
  const checkout = leftOut.length > 0 ? (turn.gateCheckout ?? NEW_CHECKOUT) : at.checkout;
  if (checkout.phase === 'missing') return act([], shipped(at, { phase: 'behind' }));
  if (checkout.phase !== 'ready') return checkOutAlone(at, commit, checkout);

  const hint =
    leftOut.length > 0
      ? `\n\nThat was without these files, ${describeLeftAlone(leftOut)}. List in "files" those that the fix needs.`
      : '';
  return ask(
    [runGate(gate, checkout.workdir, job.config, threadOf(job))],
    (result) =>
      result.passed
        ? passed(at, commit, gate.name)
        : refused(at, describeGateFailure(gate, result), `$ ${gate.command}\n${result.output}${hint}`),
    DELIVERY,
  );
}

function checkOutAlone(
  { job, journal, turn }: AtWork,
  { head }: Committed,
  state: PendingCheckout,
): Act<Journal> {
  const own = { name: `${turn.id}-gates`, leftovers: 'discard' as const };
  const worktree = { ...own, branches: [turn.branch, turn.base], commit: head, isUnpushed: true };
  const scratch = turn.gateCheckout ? turn.scratch : [...turn.scratch, own];
  return advanceCheckout(state, { worktree, config: job.config, work: DELIVERY }, (gateCheckout) =>
    withTurn(journal, turn, { gateCheckout, scratch }),
  );
}
