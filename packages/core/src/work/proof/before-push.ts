// What proof asks of the executor's commit before it is pushed.
import { type Act, act, ask } from '../../engine/loop.ts';
import type { GivenCheck } from '../../model/proof.ts';
import type { CriteriaMark } from '../../rules/proof/record.ts';
import {
  areSameChecks,
  checksIn,
  checksTooLarge,
  flagsForRevision,
  hasCommand,
} from '../../rules/proof/revision.ts';
import { agentSentence } from '../../rules/text/agent-text.ts';
import { clip } from '../../rules/text/excerpts.ts';
import type { Journal } from '../journal.ts';
import { DELIVERY, MAX_SETBACKS, passed, refused } from '../shipment.ts';
import type { InWorktree } from '../step.ts';
import type { Committed } from '../turn-state.ts';
import { describeChecks, describeRepros } from './for-agents.ts';
import { notOnOrigin, prove, treeRequest, tryOf } from './prove.ts';
import { earlierProof, runnableRepros } from './sources.ts';

const REPRO_FAILS = "a finding's repro still fails";
const MAX_MARKED = { criteria: 20, length: 200 };

function givenChecks({ turn, checkout }: InWorktree): GivenCheck[] {
  const result = turn.result?.result;
  return checksIn((result && 'criteria' in result && result.criteria) || [], checkout.workdir);
}

/** For the marker of the pull request that this turn opens. */
export function criteriaMark(at: InWorktree): CriteriaMark | null {
  if (at.job.config.proof === 'off') return null;
  const shown = givenChecks(at).slice(0, MAX_MARKED.criteria);
  const criteria = shown.map(({ criterion }) => agentSentence(clip(criterion, MAX_MARKED.length)));
  return { criteria, hasChecks: at.journal.proof?.madeFor === tryOf(at.turn) };
}

/** Null once no check of the commit is refuted. A commit that the branch already has is proved only for new checks. */
export function checkProof(at: InWorktree, { head }: { head: string }): Act<Journal> | null {
  const { job, journal, turn, checkout } = at;
  const { proof } = journal;
  if (job.config.proof === 'off' || (proof?.madeFor === tryOf(turn) && proof.record.head === head))
    return null;
  const earlier = earlierProof(at);
  const given = givenChecks(at);
  if (earlier === null && !hasCommand(given)) return null;
  const excess = checksTooLarge(given);
  if (excess !== null) return act([], refused(at, 'its checks are too long to record', excess));
  const checks = given.length > 0 ? given : (earlier?.checks ?? []);
  const isKnown = head === turn.head && areSameChecks(checks, earlier?.checks ?? []);
  if (isKnown && (proof?.isPosted ?? true)) return null;
  const flags = [...(earlier?.flags ?? []), ...flagsForRevision(earlier?.checks ?? [], checks)];
  return prove(at, {
    head,
    checks,
    flags,
    prover: 'executor',
    lacksCommands: earlier?.lacksCommands === true && !hasCommand(given),
    workdir: checkout.workdir,
    next(proved, record) {
      const refuted = record.checks.filter(({ verdict }) => verdict === 'refuted');
      const [first] = refuted;
      // The executor may stand by a check that the pushed head refutes. Then it is the operator's.
      if (first === undefined || isKnown) return proved;
      const problem = `${refuted.length === 1 ? 'a check is' : `${refuted.length} checks are`} refuted (${first.reason})`;
      return refused({ ...at, journal: proved }, problem, describeChecks(refuted));
    },
  });
}

/** A repro that still fails sends the work back once. After that the reviewer gets the executor's answer. */
export function checkRepros(at: InWorktree, commit: Committed): Act<Journal> | null {
  const { job, journal, turn } = at;
  const open = runnableRepros(job, job.conversation?.findings ?? []).filter(() => turn.task === 'address');
  const mayGoBack =
    turn.setbacks.length < MAX_SETBACKS && turn.setbacks.every(({ problem }) => problem !== REPRO_FAILS);
  if (open.length === 0 || !mayGoBack || commit.passed.includes('repros')) return null;
  const request = { ...treeRequest(at, commit.head), repros: open.map(({ repro }) => repro) };
  return ask(
    [{ port: 'prover', type: 'reproduce', request }],
    (runs) => {
      if (runs === null) return notOnOrigin(journal, commit.head);
      const failing = open
        .map((each, index) => ({ ...each, ...runs[index] }))
        .filter(({ outcome }) => outcome === 'fails');
      return failing.length === 0
        ? passed(at, commit, 'repros')
        : refused(at, REPRO_FAILS, describeRepros(failing));
    },
    DELIVERY,
  );
}
