// Has the checks run on one commit, and keeps the verdicts in the journal until they can be posted.
import { say } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import type { GivenCheck, Proof, ProofRecord } from '../../model/proof.ts';
import { shortSha } from '../../model/reason.ts';
import type { TreeRequest } from '../../ports/prover.ts';
import { asGiven, hasCommand } from '../../rules/proof/revision.ts';
import { proofSettings } from '../../rules/proof/settings.ts';
import { proofOfChecks } from '../../rules/proof/summary.ts';
import { unproven } from '../../rules/proof/verdict.ts';
import { threadOf } from '../job.ts';
import { type Journal, withTrouble } from '../journal.ts';
import type { AtWork } from '../step.ts';
import type { Turn } from '../turn-state.ts';

export interface ProofPlan extends Pick<ProofRecord, 'head' | 'prover' | 'flags' | 'lacksCommands'> {
  checks: readonly GivenCheck[];
  /** The executor's worktree, for a commit that goes back there if a check is refuted. */
  workdir?: string;
  /** Makes the next journal from one that holds the verdicts. */
  next?(journal: Journal, record: ProofRecord): Journal;
}

/** Each try of a turn has its own. */
export function tryOf({ id, setbacks }: Turn): string {
  return `${id}-${setbacks.length}`;
}

export function treeRequest({ job, turn }: AtWork, head: string): TreeRequest {
  return {
    name: `job-${job.ref.number}`,
    head,
    branches: turn.isContribution ? [] : [turn.branch],
    setUp: proofSettings(job.config, turn.isContribution).setUp,
  };
}

export function notOnOrigin(journal: Journal, head: string): Journal {
  return withTrouble(
    journal,
    `${shortSha(head)} or its base cannot be fetched from this clone's origin, so its checks cannot be run`,
  );
}

export function prove(
  at: AtWork,
  { checks, workdir, next = (journal) => journal, ...known }: ProofPlan,
): Act<Journal> {
  const { job, journal, turn } = at;
  const { head } = known;
  function keep(proof: Proof): Journal {
    const record = { ...proof, ...known };
    return next(
      { ...journal, proof: { branch: turn.branch, record, isPosted: false, madeFor: tryOf(turn) } },
      record,
    );
  }
  if (!hasCommand(checks))
    return act(
      [],
      keep(
        proofOfChecks(
          head,
          checks.map(({ criterion }) => unproven(criterion)),
        ),
      ),
    );
  const request = {
    ...proofSettings(job.config),
    ...treeRequest(at, head),
    base: turn.base,
    checks: asGiven(checks),
    workdir,
    stopsAtRefuted: workdir !== undefined,
  };
  return ask(
    [
      say('proving', `running the checks on ${shortSha(head)}, with the change and without`, threadOf(job)),
      { port: 'prover', type: 'prove', request },
    ],
    (proof) => (proof === null ? notOnOrigin(journal, head) : keep(proof)),
    { role: turn.role, stage: 'finish' },
  );
}
