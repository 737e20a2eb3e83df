// From the repros that a reviewer names to what each does on a clean checkout.
import type * as z from 'zod';
import { type Act, act, ask, type Work } from '../../engine/loop.ts';
import { MAX_REPRO_BYTES, type TriedRepro } from '../../model/proof.ts';
import type { ReviewFinding } from '../../model/result-parts.ts';
import type { ReproFiles, TreeRequest } from '../../ports/prover.ts';
import { relativeCommand } from '../../rules/proof/revision.ts';
import { oneLine } from '../../rules/text/characters.ts';
import { clip } from '../../rules/text/excerpts.ts';
import { describeRepros } from './for-agents.ts';
import type { turnReprosSchema } from './state.ts';

type TurnRepros = z.infer<typeof turnReprosSchema>;
type Tried = (TriedRepro | null)[];

/** Where one review's repros run, and how its loop keeps them. */
export interface ReproPlan<Journal> {
  state: TurnRepros;
  /** The reviewer's worktree. */
  workdir: string;
  tree: TreeRequest;
  work: Work;
  store(state: TurnRepros): Journal;
  /** Null once the verdict has been back to the reviewer. */
  sendBack: ((problem: string, output: string) => Journal) | null;
  headMissing(): Journal;
}

/** Before the brief: what the repros of earlier findings do on this head. Null once that is known. */
export function rerunEarlier<Journal>(earlier: TriedRepro[], plan: ReproPlan<Journal>): Act<Journal> | null {
  if (plan.state.earlier || earlier.length === 0) return null;
  return run(earlier, plan, (tried) =>
    plan.store({ ...plan.state, earlier: tried.flatMap((each) => each ?? []) }),
  );
}

/** Null once `state.read` has what the repro of each finding did. */
export function reproduce<Journal>(findings: ReviewFinding[], plan: ReproPlan<Journal>): Act<Journal> | null {
  const { state, workdir, store, sendBack } = plan;
  const { read = [], areRun } = state;
  if (areRun || findings.every(({ repro }) => repro === undefined)) return null;
  const finding = findings[read.length];
  if (finding === undefined) {
    return run(read, plan, (tried) => {
      const idle = tried.flatMap((each) => (each && each.outcome !== 'fails' ? each : []));
      if (idle.length === 0 || sendBack === null) return store({ ...state, read: tried, areRun: true });
      return sendBack('a repro does not fail on a clean checkout', describeRepros(idle));
    });
  }
  if (finding.repro === undefined) return act([], store({ ...state, read: [...read, null] }));
  const command = relativeCommand(finding.repro.command, workdir);
  const request = { workdir, paths: finding.repro.files ?? [] };
  return ask([{ port: 'prover', type: 'readReproFiles', request }], (found) =>
    store({ ...state, read: [...read, notYetRun(finding.title, command, found)] }),
  );
}

function notYetRun(title: string, command: string, found: ReproFiles): TriedRepro {
  const tried = { title: clip(oneLine(title), 200), outcome: 'inconclusive' } as const;
  if (found.kind === 'refused') return { ...tried, repro: null, output: found.problem };
  const files = found.files.map(({ path, text }) => ({ path, text }));
  return files.reduce((sum, { text }) => sum + text.length, command.length) > MAX_REPRO_BYTES
    ? { ...tried, repro: null, output: `it is over ${MAX_REPRO_BYTES / 1000} kB` }
    : { ...tried, repro: { command, files }, output: '' };
}

function run<Journal>(list: Tried, plan: ReproPlan<Journal>, next: (tried: Tried) => Journal): Act<Journal> {
  const repros = list.flatMap((each) => each?.repro ?? []);
  if (repros.length === 0) return act([], next(list));
  return ask(
    [{ port: 'prover', type: 'reproduce', request: { ...plan.tree, repros } }],
    (runs) =>
      runs === null
        ? plan.headMissing()
        : next(list.map((each) => (each?.repro ? { ...each, ...runs[repros.indexOf(each.repro)] } : each))),
    plan.work,
  );
}
