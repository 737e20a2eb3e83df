import { assessReadiness, type PullSnapshot, parseConfig } from '@agent-loop/core';
import { snapshotOf } from '@agent-loop/testkit/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { events, openHistory, PULL, settings } from './history.ts';
import { isReady } from './naive.ts';

const RUNS = { seed: 20_260_105, numRuns: Number(process.env.HISTORIES ?? 2000) };

/** Compares the two after every event. `distort` plays a fault in ours. */
function agreement(distort = (snapshot: PullSnapshot): PullSnapshot => snapshot, seen = new Map()) {
  return fc.property(settings, events, (chosen, happenings) => {
    const { agentsMd, clock, repo, log, happen } = openHistory(chosen);
    const reading = parseConfig(agentsMd);
    for (const event of happenings) {
      happen(event);
      const { ready, reasons } = assessReadiness(distort(snapshotOf(repo.state, PULL)), reading, clock.now());
      if (ready !== isReady(log, chosen, clock.now())) return false;
      const outcome = reasons.length > 1 ? 'several' : (reasons[0]?.code ?? 'ready');
      seen.set(outcome, (seen.get(outcome) ?? 0) + 1);
    }
    return true;
  });
}

test('readiness agrees with a naive reading of random histories', () => {
  const seen = new Map();
  fc.assert(agreement(undefined, seen), RUNS);

  // Agreement means little unless many are ready, and each rule is sometimes the only one in the way.
  expect(seen.get('ready')).toBeGreaterThan(RUNS.numRuns / 2);
  const deciding =
    `blocked changes-requested ci-failing ci-missing ci-not-started ci-pending closed conflict draft
    findings-open gate-not-quoted not-approved operator-text-open qa-not-passed question-open required-check-missing
    thread-unanswered`.split(/\s+/);
  expect(deciding.filter((code) => !seen.has(code))).toEqual([]);
});

const OWNER = { login: 'operator', isBot: false, association: 'OWNER' };
const eachComment = (change) => (snapshot) => ({
  comments: snapshot.comments.map((post) => ({ ...post, ...change(post) })),
});

test.each(
  Object.entries({
    'dates an approval by the commit': () => ({ headArrivedAt: 0 }),
    'does not notice edits': eachComment(({ createdAt }) => ({ updatedAt: createdAt })),
    'trusts everybody': eachComment(() => ({ author: OWNER })),
    'judges marked posts by their words': eachComment(({ body }) => ({ body: body.replace(/<!--.*/, '') })),
    'ignores threads': () => ({ inlineComments: [] }),
    'ignores the issue': () => ({ linkedIssue: null }),
    'forgets the checks of the last head': () => ({ previousChecks: [] }),
    'counts the oldest run': ({ checks }) => ({
      checks: checks.map((check) => ({ ...check, id: -check.id })),
    }),
    'withholds it from a repository without workflows': () => ({ hasWorkflows: true }),
  }),
)('the comparison fails for a readiness that %s', (_, fault) => {
  const property = agreement((snapshot) => ({ ...snapshot, ...fault(snapshot) }));
  const { failed, errorInstance } = fc.check(property, { ...RUNS, endOnFailure: true });
  expect([failed, String(errorInstance)]).toEqual([true, expect.stringContaining('returning false')]);
});
