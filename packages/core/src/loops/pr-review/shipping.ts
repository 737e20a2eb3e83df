// A round's fixes, from the agent's report to their push: commit, rules, gates.

import { warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import { describeLeftAlone } from '../../rules/findings/fix-plan.ts';
import { flagChanges } from '../../rules/findings/flags.ts';
import { recordFix } from '../../rules/findings/ledger.ts';
import { changedPaths } from '../../rules/findings/line-map.ts';
import { weakeningsIn } from '../../rules/findings/weakenings.ts';
import { currentChecks } from '../../rules/readiness/ci.ts';
import { advanceCheckout, NEW_CHECKOUT, type ReadyCheckout } from '../../work/checkout.ts';
import { gatesOf } from '../../work/gates.ts';
import { advanceShipment, type Shipment } from '../../work/ship.ts';
import { gateWorktreeOf, type Round, type Rounds, withRound } from './journal.ts';
import { fixesOf } from './round-posts.ts';
import type { Table } from './table.ts';
import { commitMessage, sentence } from './wording.ts';

/** How often fixes that cannot be pushed go back to the agent. */
const MAX_SETBACKS = 2;
const MAX_FLAGS = 10;

type Committed = Extract<Shipment, { phase: 'gates' }>;

export function ship(
  table: Table,
  rounds: Rounds,
  round: Round,
  shipment: Shipment,
  checkout: ReadyCheckout,
): Act<Rounds> {
  const { bot, snapshot, config } = table;
  const { number, branch } = snapshot.pull;
  if (shipment.phase === 'refused') return sendBack(rounds, round, shipment, number);
  if (shipment.phase !== 'commit' && shipment.phase !== 'gates')
    return act([], withRound(rounds, round, { problem: 'the agent reported no file that it changed' }));
  if (shipment.phase === 'gates' && round.change === null) return inspect(rounds, round, checkout, shipment);
  const hasCi = currentChecks(snapshot.checks ?? []).some(({ state }) => state !== 'skipped');
  const gates = gatesOf(config, hasCi);
  const leftOut = (shipment.phase === 'gates' && shipment.leftOut) || [];
  let gateWorkdir: string | undefined;
  // A gate must not pass thanks to a file that the push would lack.
  if (shipment.phase === 'gates' && leftOut.length > 0 && gates.length > 0) {
    if (round.gateCheckout?.phase !== 'ready') return checkOutForGates(table, rounds, round, shipment);
    gateWorkdir = round.gateCheckout.workdir;
  }
  const message = commitMessage(bot.name, round.number, fixesOf(round));
  const plan = { checkout, branch, message, paths: round.files, gates, gateWorkdir, config, number };
  return advanceShipment(shipment, plan, (next) =>
    withRound(rounds, round, { shipment: withLeftOut(next, leftOut) }),
  );
}

function withLeftOut(shipment: Shipment, leftOut: string[]): Shipment {
  if (shipment.phase !== 'refused' || leftOut.length === 0) return shipment;
  const hint = `That was without these files, ${describeLeftAlone(leftOut)}. List in "files" those that the fix needs.`;
  return { ...shipment, output: `${shipment.output}\n\n${hint}` };
}

function checkOutForGates(
  { snapshot, config }: Table,
  rounds: Rounds,
  round: Round,
  { head }: Committed,
): Act<Rounds> {
  const state = round.gateCheckout ?? NEW_CHECKOUT;
  if (state.phase !== 'prepare' && state.phase !== 'install')
    return act([], withRound(rounds, round, { problem: 'the commit cannot be checked out for the gates' }));
  const { branch, base } = snapshot.pull;
  const worktree = {
    name: gateWorktreeOf(round),
    branches: [branch, base],
    commit: head,
    isUnpushed: true,
    leftovers: 'discard' as const,
  };
  return advanceCheckout(
    state,
    { worktree, config, work: { role: 'executor', stage: 'finish' } },
    (gateCheckout) => withRound(rounds, round, { gateCheckout }),
  );
}

/** Holds the commit to the rules for fixes, before any gate can be fooled by it. */
function inspect(
  rounds: Rounds,
  round: Round,
  { workdir }: ReadyCheckout,
  { head: commit, leftOut = [] }: Committed,
): Act<Rounds> {
  const notes =
    leftOut.length > 0 ? [warn('left-alone', `in ${workdir}, ${describeLeftAlone(leftOut)}`)] : [];
  return ask([...notes, { type: 'diff', request: { workdir, from: round.head, to: commit } }], (diff) => {
    if (diff.trim() === '') return withRound(rounds, round, { problem: 'the fixes change nothing' });
    const files = changedPaths(diff);
    const weakenings = weakeningsIn(diff);
    if (weakenings.length > 0) {
      const output = `Undo these changes, and fix the cause instead:\n${weakenings.map(({ path, reason }) => `${path}: ${reason}`).join('\n')}`;
      return withRound(rounds, round, {
        files,
        shipment: { phase: 'refused', problem: 'a fix weakens a check', output },
      });
    }
    const flags = flagChanges(diff)
      .slice(0, MAX_FLAGS)
      .map(({ kind, path }) => sentence(`${kind.replaceAll('-', ' ')}: ${path}`));
    return withRound(rounds, round, {
      files,
      change: { flags, ledger: recordFix(round.ledger, { commit, diff }) },
    });
  });
}

function sendBack(
  rounds: Rounds,
  round: Round,
  { problem, output }: Round['setbacks'][number],
  number: number,
): Act<Rounds> {
  if (round.setbacks.length >= MAX_SETBACKS)
    return act([], withRound(rounds, round, { problem: `${problem} (${round.setbacks.length + 1} tries)` }));
  return act(
    [warn('not-pushed', `not pushed, because ${problem}; it goes back to the agent`, number)],
    withRound(rounds, round, {
      setbacks: [...round.setbacks, { problem, output }],
      shipment: null,
      change: null,
      gateCheckout: round.gateCheckout && NEW_CHECKOUT,
    }),
  );
}
