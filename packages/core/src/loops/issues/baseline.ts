import * as z from 'zod';
import { type Effect, say } from '../../engine/effects.ts';
import { act, ask, type Loop, type Step, type Work } from '../../engine/loop.ts';
import { EXIT } from '../../model/errors.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { tail } from '../../rules/text/excerpts.ts';
import { keyOfGateRun, redBaseNotice } from '../../work/base/red-base.ts';
import { advanceCheckout, checkoutSchema, NEW_CHECKOUT } from '../../work/checkout.ts';
import { describeGateFailure, type Gate, gatesOf, runGate } from '../../work/gates.ts';
import type { RunContext } from '../../work/job.ts';

const WORKTREE = 'default-branch';
const WORK: Work = { role: 'executor', stage: 'start' };
const MAX_OUTPUT = 1500;
/** A registry that was down for a minute must not cost the whole night. */
export const RETRY_AFTER_MS = 30 * 60_000;

const journalSchema = z.object({
  /** The commit and the commands that this is about. */
  subject: z.string(),
  checkout: checkoutSchema,
  passed: z.array(z.string()),
  /** A failure holds for a while and for one start only, since its cause may be on this machine. */
  verdict: z.object({ failure: z.string().nullable(), startId: z.string(), at: z.number() }).nullable(),
});

type BaselineJournal = z.infer<typeof journalSchema>;
type Snapshot = { subject: string; gates: Gate[] };

const BLANK: BaselineJournal = { subject: '', checkout: NEW_CHECKOUT, passed: [], verdict: null };

/** Runs install and the gates on the default branch, so that no turn is paid for a failure that was there before. */
export function createBaselineLoop(run: RunContext): Loop<Snapshot, BaselineJournal, null, ForgePorts> {
  return {
    key: ['baseline', run.repo.toLowerCase(), run.runner.id],
    format: { version: 1, schema: journalSchema },
    blank: BLANK,
    async read({ forge }) {
      const config = run.config();
      const gates = gatesOf(
        config,
        config.gate === null || config.localCi !== null || (await forge.hasWorkflows()),
      );
      const head = gates.length === 0 ? null : await forge.branchHead(run.defaultBranch);
      return { gates, subject: keyOfGateRun(head ?? run.startId, gates) };
    },
    decide: (snapshot, journal, now) => decide(run, snapshot, journal, now),
    accept: () => ({ problem: 'this check takes no turns' }),
  };
}

function decide(
  run: RunContext,
  { subject, gates }: Snapshot,
  journal: BaselineJournal,
  now: number,
): Step<BaselineJournal, null> {
  const { checkout, verdict } = journal;
  const end = (failure: string | null): Step<BaselineJournal, null> => ({
    kind: 'end',
    exitCode: failure ? EXIT.workLeft : EXIT.done,
    text: failure ?? '',
    ending: null,
  });
  if (gates.length === 0) return end(null);
  const hasLapsed =
    verdict?.failure && (verdict.startId !== run.startId || now >= verdict.at + RETRY_AFTER_MS);
  if (journal.subject !== subject || hasLapsed)
    return act(
      [say('baseline', `checking that install and the gates pass on ${run.defaultBranch}`)],
      { ...BLANK, subject },
      WORK,
    );

  const conclude = (failure: string | null): BaselineJournal => ({
    ...journal,
    verdict: { failure, startId: run.startId, at: now },
  });
  if (verdict) {
    if (checkout.phase !== 'ready') return end(verdict.failure);
    const removal: Effect = { type: 'remove', request: { name: WORKTREE, leftovers: 'discard' } };
    const news = verdict.failure ? [redBaseNotice(run.repo, run.defaultBranch, subject)] : [];
    return act([...news, removal], { ...journal, checkout: NEW_CHECKOUT });
  }
  if (checkout.phase === 'missing') return act([], conclude(`origin has no branch ${run.defaultBranch}`));
  const config = run.config();
  if (checkout.phase !== 'ready') {
    const worktree = { name: WORKTREE, branches: [run.defaultBranch], leftovers: 'discard' as const };
    return advanceCheckout(
      checkout,
      { worktree, config: { ...config, install: null }, work: WORK },
      (next) => ({ ...journal, checkout: next }),
    );
  }
  const gate = gates.find(({ name }) => !journal.passed.includes(name));
  if (gate === undefined) return act([], conclude(null));
  return ask(
    [runGate(gate, checkout.workdir, config)],
    (result) => {
      if (result.passed) return { ...journal, passed: [...journal.passed, gate.name] };
      const advice = 'so no issue is claimed; fix it, or name the issue that does: agent-loop run NUMBER';
      return conclude(
        `${describeGateFailure(gate, result)} on ${run.defaultBranch}, ${advice}\n$ ${gate.command}\n${tail(result.output.trim(), MAX_OUTPUT)}`,
      );
    },
    WORK,
  );
}
