// The executor's result becomes one push and its posts.

import { type Effect, say, warn } from '../../engine/effects.ts';
import { type Act, act, ask } from '../../engine/loop.ts';
import { shortSha } from '../../model/reason.ts';
import type { Check } from '../../model/snapshot.ts';
import { withMarker } from '../../rules/protocol/marker.ts';
import { includesName } from '../../rules/protocol/trust.ts';
import { keyOfCheck } from '../../rules/readiness/ci.ts';
import { agentSentence } from '../../rules/text/agent-text.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import type { ResultOf } from '../../tasks/results.ts';
import { NEW_CHECKOUT, type ReadyCheckout } from '../../work/checkout.ts';
import { gatesOf } from '../../work/gates.ts';
import { advanceShipment, NEW_SHIPMENT } from '../../work/ship.ts';
import { inspectChange } from './change.ts';
import { endJob, type Job, type Journal, parkFor, withJob, withoutJob } from './journal.ts';
import { type Situation, threadOf } from './situation.ts';
import { pullText, replyText, summaryText } from './wording.ts';

/** How often work that cannot be pushed goes back to the agent. */
const MAX_SETBACKS = 2;
const MAX_TITLE = 200;
const LISTS_CRITERIA = /criteri|done when|^\s*([-*+]|\d+[.)])\s/im;

type Done<Task extends 'implement' | 'address'> = Extract<ResultOf<Task>, { outcome: 'done' }>;

export function deliverPull(
  situation: Situation,
  journal: Journal,
  job: Job,
  done: Done<'implement'>,
  checkout: ReadyCheckout,
): Act<Journal> {
  const { issue, subject } = situation;
  const { shipment } = job;
  const title =
    agentSentence(visibleText(issue?.issue.title ?? '')).slice(0, MAX_TITLE) ||
    `Implement #${subject.number}`;
  if ('head' in shipment && job.change === null)
    return inspectChange(journal, job, checkout.workdir, shipment.head);
  if (job.change?.isEmpty)
    return sendBack(situation, journal, job, {
      problem: 'it changes nothing',
      output: 'The diff against the base is empty.',
    });
  const shipping = ship(situation, journal, job, checkout, `${title}\n\nFor #${subject.number}.`);
  if (shipping) return shipping;

  const text = pullText(done, {
    issue: subject.number,
    issueHasCriteria: LISTS_CRITERIA.test(issue?.issue.body ?? ''),
    flags: job.change?.flags ?? [],
    gateOn: shipment.phase === 'pushed' && shipment.passed.includes('gate') ? shipment.head : null,
  });
  const body = withMarker(text, { id: job.id, kind: 'pull', answers: job.answers });
  const progress = say('opening', `opening a pull request from ${job.branch}`, subject.number);
  return ask(
    [progress, { type: 'open-pull', branch: job.branch, base: job.base, title, body }],
    (outcome) => ({
      ...withoutJob(journal),
      pull: (outcome.kind === 'done' ? outcome.id : null) ?? null,
    }),
  );
}

export function deliverAnswer(
  situation: Situation,
  journal: Journal,
  job: Job,
  done: Done<'address'>,
  checkout: ReadyCheckout,
): Act<Journal> {
  const number = threadOf(situation);
  const shipping = ship(situation, journal, job, checkout, `Address feedback on #${number}`);
  if (shipping) return shipping;

  const pushed = job.shipment.phase === 'pushed' ? job.shipment.head : null;
  const flaky = pushed === null ? flakyChecks(situation, job, done) : [];
  const unasked = flaky.find((check) => !(keyOfCheck(check) in job.reruns));
  if (unasked) {
    return ask(
      [say('rerun', `rerunning ${unasked.name}`, number), { type: 'rerun-check', check: unasked }],
      (outcome) =>
        withJob(journal, job, { reruns: { ...job.reruns, [keyOfCheck(unasked)]: outcome.kind === 'done' } }),
    );
  }

  const threadKeys = (id: number): string[] => {
    const posts = situation.conversation?.threads.find((thread) => thread.id === id)?.posts ?? [];
    return posts.map((post) => post.key).filter((key) => job.answers.includes(key));
  };
  const replies = (job.brief?.threads ?? []).flatMap(({ id }): Effect | [] => {
    const text = done.replies?.find((reply) => reply.id === String(id))?.text;
    const answers = threadKeys(id);
    if (text === undefined || answers.length === 0) return [];
    return {
      type: 'reply',
      number,
      thread: id,
      body: withMarker(replyText(text), { id: `${job.id}-${id}`, kind: 'reply', answers }),
    };
  });
  const flakes = (done.flakes ?? []).map(({ check, evidence }) => `${check}: ${evidence}`);
  const summary = withMarker(summaryText(done.summary, pushed, flakes), {
    id: job.id,
    kind: 'summary',
    head: pushed ?? job.head ?? undefined,
    answers: job.answers.filter((key) => !key.startsWith('inline:')),
    reruns: Object.keys(job.reruns).filter((key) => job.reruns[key]),
    flakes: done.flakes?.map(({ check }) => check.slice(0, MAX_TITLE)),
  });
  const progress =
    pushed === null
      ? say('answered', 'answered without a push', number)
      : say('pushed', `pushed ${shortSha(pushed)}`, number);
  // The summary goes last: until it is there, the turn is still the executor's.
  return endJob(journal, [...replies, { type: 'comment', number, body: summary }, progress]);
}

/** The failed checks that the executor calls flakes, and has not called that on this head before. */
function flakyChecks({ open }: Situation, job: Job, { flakes = [] }: Done<'address'>): Check[] {
  const called = flakes.map(({ check }) => check);
  const before = (open?.conversation.markers ?? []).flatMap((marker) =>
    marker.head === job.head &&
    Array.isArray(marker.reruns) &&
    marker.reruns.length > 0 &&
    Array.isArray(marker.flakes)
      ? marker.flakes.map(String)
      : [],
  );
  const failed = open?.ci.checks.filter((check) => job.answers.includes(keyOfCheck(check))) ?? [];
  return failed.filter(({ name }) => includesName(called, name) && !includesName(before, name));
}

/** Null once the work is pushed, or when there is none. */
function ship(
  situation: Situation,
  journal: Journal,
  job: Job,
  checkout: ReadyCheckout,
  message: string,
): Act<Journal> | null {
  const { shipment } = job;
  if (shipment.phase === 'pushed' || shipment.phase === 'unchanged') return null;
  if (shipment.phase === 'refused') return sendBack(situation, journal, job, shipment);
  if (shipment.phase === 'behind') {
    const setbacks = [...job.setbacks, { problem: 'the branch moved meanwhile', output: '' }];
    if (job.setbacks.length > MAX_SETBACKS)
      return parkFor(journal, 'the branch keeps moving while the executor works');
    return act(
      [],
      withJob(journal, job, { checkout: NEW_CHECKOUT, shipment: NEW_SHIPMENT, change: null, setbacks }),
    );
  }
  const { config, open, hasWorkflows } = situation;
  const hasCi = open
    ? open.ci.checks.some((check) => check.state !== 'skipped')
    : hasWorkflows || config.localCi !== null;
  const plan = {
    checkout,
    branch: job.branch,
    message,
    gates: gatesOf(config, hasCi),
    config,
    number: threadOf(situation),
  };
  return advanceShipment(shipment, plan, (next) => withJob(journal, job, { shipment: next }));
}

function sendBack(
  situation: Situation,
  journal: Journal,
  job: Job,
  { problem, output }: Job['setbacks'][number],
): Act<Journal> {
  if (job.setbacks.length >= MAX_SETBACKS)
    return parkFor(journal, `the work could not be pushed in ${job.setbacks.length + 1} tries: ${problem}`);
  const setbacks = [...job.setbacks, { problem, output }];
  return act(
    [warn('not-pushed', `not pushed, because ${problem}; it goes back to the executor`, threadOf(situation))],
    withJob(journal, job, { setbacks, brief: null, result: null, change: null, shipment: NEW_SHIPMENT }),
  );
}
