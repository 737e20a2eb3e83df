// What code runs of a reviewer's result before that is posted.
import { warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import { type JudgedCheck, MAX_REPRO_BYTES, type TriedRepro } from '../../model/proof.ts';
import { roleName } from '../../model/roles.ts';
import { proverOf } from '../../rules/proof/reasons.ts';
import { firstCriteria, verdictsOnHead } from '../../rules/proof/record.ts';
import {
  areSameChecks,
  checksIn,
  hasCommand,
  relativeCommand,
  withReviewersChecks,
} from '../../rules/proof/revision.ts';
import { isRefutationWaived } from '../../rules/proof/waiver.ts';
import { oneLine } from '../../rules/text/characters.ts';
import { clip } from '../../rules/text/excerpts.ts';
import { threadOf } from '../job.ts';
import { endTurn, type Journal, withTurn } from '../journal.ts';
import type { AtWork, InWorktree } from '../steps/step.ts';
import type { Turn } from '../turn-state.ts';
import type { Approved, Found } from '../wording.ts';
import { describeChecks, describeRepros } from './for-agents.ts';
import { notOnOrigin, prove, treeRequest, tryOf } from './prove.ts';
import { lacksVerdicts } from './prove-head.ts';
import { earlierProof, factsOf, runnableRepros } from './sources.ts';

/** Before the brief: what the repros of earlier findings do on this head. */
export function rerunRepros(at: InWorktree): Act<Journal> | null {
  const earlier = at.turn.repros?.earlier ? [] : runnableRepros(at.job, at.job.conversation?.timeline ?? []);
  return earlier.length === 0
    ? null
    : run(at, earlier, (tried) => withRepros(at, { earlier: tried.flatMap((each) => each ?? []) }));
}

/** Null once the verdict may be posted. */
export function proveVerdict(at: InWorktree, verdict: Approved | Found): Act<Journal> | null {
  if (at.job.config.proof === 'off') return null;
  return verdict.outcome === 'approve' ? proveApproval(at, verdict) : reproduce(at, verdict);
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
      head: checkout.start,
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

function reproduce(at: InWorktree, { findings }: Found): Act<Journal> | null {
  const { turn, checkout } = at;
  const { read = [], areRun } = turn.repros ?? {};
  if (areRun || findings.every(({ repro }) => repro === undefined)) return null;
  const finding = findings[read.length];
  if (finding === undefined) {
    return run(at, read, (tried) => {
      const idle = tried.flatMap((each) => (each && each.outcome !== 'fails' ? each : []));
      if (idle.length === 0 || turn.setbacks.length > 0) return withRepros(at, { read: tried, areRun: true });
      return sendBack(at, 'a repro does not fail on a clean checkout', describeRepros(idle));
    });
  }
  if (finding.repro === undefined) return act([], withRepros(at, { read: [...read, null] }));
  const command = relativeCommand(finding.repro.command, checkout.workdir);
  const title = clip(oneLine(finding.title), 200);
  return ask(
    [
      {
        port: 'prover',
        type: 'readReproFiles',
        request: { workdir: checkout.workdir, paths: finding.repro.files ?? [] },
      },
    ],
    (found) => {
      const files = found.kind === 'read' ? found.files.map(({ path, text }) => ({ path, text })) : [];
      const isTooLong = files.reduce((sum, { text }) => sum + text.length, command.length) > MAX_REPRO_BYTES;
      const problem =
        found.kind === 'refused'
          ? found.problem
          : isTooLong
            ? `it is over ${MAX_REPRO_BYTES / 1000} kB`
            : null;
      const repro = problem === null ? { command, files } : null;
      return withRepros(at, {
        read: [...read, { title, repro, outcome: 'inconclusive', output: problem ?? '' }],
      });
    },
  );
}

function run(
  at: InWorktree,
  list: (TriedRepro | null)[],
  next: (tried: (TriedRepro | null)[]) => Journal,
): Act<Journal> {
  const { journal, turn, checkout } = at;
  const repros = list.flatMap((each) => each?.repro ?? []);
  if (repros.length === 0) return act([], next(list));
  return ask(
    [{ port: 'prover', type: 'reproduce', request: { ...treeRequest(at, checkout.start), repros } }],
    (runs) =>
      runs === null
        ? notOnOrigin(journal, checkout.start)
        : next(list.map((each) => (each?.repro ? { ...each, ...runs[repros.indexOf(each.repro)] } : each))),
    { role: turn.role, stage: 'finish' },
  );
}

function withRepros({ journal, turn }: AtWork, changes: Turn['repros']): Journal {
  return withTurn(journal, turn, { repros: { ...turn.repros, ...changes } });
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
