// One review of a local commit by an agent. As a loop of its own it is paid for once, whatever interrupts it.
import * as z from 'zod';
import { type Act, act, type End, type Loop, type Step } from '../../engine/loop.ts';
import type { Brief, Section } from '../../model/brief.ts';
import { EXIT, UsageError } from '../../model/errors.ts';
import { spendSchema } from '../../ports/agents.ts';
import type { LocalReviewOutcome, ReviewHistory } from '../../ports/local-reviewer.ts';
import { isUsedUp, wasPaidFor } from '../../rules/budgets/budget.ts';
import { type Config, DEFAULT_CONFIG } from '../../rules/config/config.ts';
import { describeBudget } from '../../rules/config/quantities.ts';
import { proofSettings } from '../../rules/proof/settings.ts';
import { verdictResultSchema } from '../../tasks/judging.ts';
import { LOCAL_REVIEW } from '../../tasks/local-review.ts';
import { baseFacts } from '../../tasks/pull-sections.ts';
import { folderSections } from '../../work/brief.ts';
import { advanceCheckout, checkoutSchema, NEW_CHECKOUT, type ReadyCheckout } from '../../work/checkout.ts';
import { describeRepros } from '../../work/proof/for-agents.ts';
import { type ReproPlan, reproduce, rerunEarlier } from '../../work/proof/reproduce.ts';
import { turnReprosSchema } from '../../work/proof/state.ts';
import { reported, reviewOf } from './findings.ts';

const WORKTREE = { name: 'local-review', leftovers: 'discard' } as const;

export interface AgentReviewPlan {
  /** The user's checkout. */
  root: string;
  head: string;
  /** The workspace's name for the branch that it is compared with. */
  base: string;
  history: ReviewHistory;
  rules: Section[];
  config: Config;
}

const journalSchema = z.object({
  /** Of the request. */
  id: z.string(),
  checkout: checkoutSchema,
  result: verdictResultSchema.nullable(),
  setback: z.object({ problem: z.string(), output: z.string() }).nullable(),
  repros: turnReprosSchema,
  spends: z.array(spendSchema),
  isCleared: z.boolean(),
});

type ReviewerJournal = z.infer<typeof journalSchema>;

const BLANK: ReviewerJournal = {
  id: '',
  checkout: NEW_CHECKOUT,
  result: null,
  setback: null,
  repros: {},
  spends: [],
  isCleared: false,
};

export function createAgentReview(plan: AgentReviewPlan): Loop<null, ReviewerJournal, LocalReviewOutcome> {
  return {
    key: ['local-review', plan.root],
    format: { version: 1, schema: journalSchema },
    blank: BLANK,
    read: async () => null,
    decide: (_nothing, journal) => decide(plan, journal),
    accept: (journal, _brief, { result }) => ({
      journal: { ...journal, result: verdictResultSchema.parse(result) },
    }),
    charge: (journal, { spend, counts, wasCutShort }) => ({
      ...journal,
      spends: counts || wasPaidFor(spend) ? [...journal.spends, spend] : journal.spends,
      checkout: wasCutShort ? NEW_CHECKOUT : journal.checkout,
    }),
  };
}

function decide(plan: AgentReviewPlan, journal: ReviewerJournal): Step<ReviewerJournal, LocalReviewOutcome> {
  const { head, base, history, config } = plan;
  const { checkout, result, repros } = journal;
  if (journal.id !== history.id || checkout.phase === 'missing') return act([], { ...BLANK, id: history.id });
  if (checkout.phase !== 'ready') {
    const worktree = { ...WORKTREE, branches: [base], commit: head, isUnpushed: true };
    const work = { role: 'reviewer', stage: 'start' } as const;
    return advanceCheckout(checkout, { worktree, config, work }, (next) =>
      next.phase === 'missing' ? headMissing(head) : { ...journal, checkout: next },
    );
  }
  const proving = config.proof === 'off' ? null : prove(plan, journal, checkout);
  if (proving) return proving;

  const halted = (halt: LocalReviewOutcome['halt']): Act<ReviewerJournal> | End<LocalReviewOutcome> =>
    end(journal, { findings: [], confidence: null, summary: '', warnings: [], halt });
  if (result === null) {
    const { issueBudget } = config;
    return isUsedUp(issueBudget, [...history.spends, ...journal.spends], DEFAULT_CONFIG.issueBudget)
      ? halted({ code: 'budget', message: `issue-budget (${describeBudget(issueBudget)}) is used up` })
      : { kind: 'turn', brief: briefOf(plan, journal, checkout) };
  }
  if (result.outcome === 'blocked')
    return halted({ code: 'blocked', message: `the reviewer is blocked: ${result.reason}` });
  if (result.outcome === 'question') {
    const message = `the reviewer asks: ${result.question} ${result.context} (reply with: ${result.replyWith})`;
    return halted({ code: 'question', message });
  }
  const given = (result.outcome === 'findings' ? result.findings : []).map((finding, index) =>
    reported(finding, repros.read?.[index] ?? null, checkout.workdir),
  );
  const summary = result.outcome === 'approve' ? result.summary : '';
  return end(journal, reviewOf(summary, given, history, repros.earlier ?? []));
}

function prove(
  { head, history, config }: AgentReviewPlan,
  journal: ReviewerJournal,
  { workdir }: ReadyCheckout,
): Act<ReviewerJournal> | null {
  const { result, repros, setback } = journal;
  const plan: ReproPlan<ReviewerJournal> = {
    state: repros,
    workdir,
    tree: { name: WORKTREE.name, head, branches: [], setUp: proofSettings(config).setUp },
    work: { role: 'reviewer', stage: 'finish' },
    store: (state) => ({ ...journal, repros: state }),
    sendBack: setback
      ? null
      : (problem, output) => ({
          ...journal,
          result: null,
          setback: { problem, output },
          repros: { earlier: repros.earlier },
        }),
    headMissing: () => headMissing(head),
  };
  const earlier = history.fixed.map(({ tried }) => tried);
  return (
    rerunEarlier(earlier, plan) ?? (result?.outcome === 'findings' ? reproduce(result.findings, plan) : null)
  );
}

function briefOf(
  plan: AgentReviewPlan,
  { id, setback, repros }: ReviewerJournal,
  checkout: ReadyCheckout,
): Brief {
  const { head, base, history, rules, config } = plan;
  const reruns = describeRepros(repros.earlier ?? []);
  return {
    id: `${id}-${setback ? 1 : 0}`,
    task: 'review',
    role: 'reviewer',
    workdir: checkout.workdir,
    title: `review ${head.slice(0, 7)}`,
    head,
    instructions: LOCAL_REVIEW,
    sections: [
      { title: 'The base', text: baseFacts(base) },
      ...history.sections,
      ...(reruns ? [{ title: 'The repros of fixed findings, as code ran them just now', text: reruns }] : []),
      ...folderSections({ role: 'reviewer' }, checkout, setback ?? undefined, config),
      ...rules,
    ],
  };
}

function end(
  journal: ReviewerJournal,
  review: LocalReviewOutcome,
): Act<ReviewerJournal> | End<LocalReviewOutcome> {
  if (!journal.isCleared)
    return act([{ type: 'remove', request: WORKTREE }], { ...journal, isCleared: true });
  return { kind: 'end', exitCode: EXIT.done, text: '', ending: { ...review, spends: journal.spends } };
}

function headMissing(head: string): never {
  throw new UsageError(`${head.slice(0, 7)} is no longer checked out: run greploop again`);
}
