// What the bots' reviews and our own record of them add to readiness.
import { botReasonsFor, claimKeyOf, parseConfig, withMarker } from '@agent-loop/core/internal';
import { botFor, REVIEW_BOTS } from '@agent-loop/review-bots';
import { expect, test } from 'vitest';
import { BUG, memoryPull, NIT } from './memory-pull.ts';
import { STAND_IN_BOTS } from './stand-in-bots.ts';

const HALF_AN_HOUR = 30 * 60_000;

function watched(names: string) {
  const pull = memoryPull();
  const { repo, clock, snapshot } = pull;
  const reading = parseConfig(`## Agent loop\nreview-bot: ${names}\nci-grace: 0s`);
  const bot = botFor(reading.config);
  function record(text: string, entry: object) {
    const marker = { id: `post-${repo.comments(1).length}`, kind: 'notice' };
    repo.comment(
      1,
      withMarker(text, { ...marker, bot: { head: repo.pull(1).head, maxRounds: 5, ...entry } }),
    );
  }
  return {
    ...pull,
    review: (name, ...remarks) => STAND_IN_BOTS[name].review(repo, 1, remarks),
    asked: (name) => record(REVIEW_BOTS[name].trigger, { type: 'request', after: null }),
    /** A round that gave every finding this outcome. */
    async decided(outcome: string) {
      const { findings, score } = bot.read(await snapshot());
      const decisions = findings.map((finding) => ({ id: finding.id, claim: claimKeyOf(finding), outcome }));
      const round = { number: 1, score, sameScoreCount: 0, pushed: null, problem: null, flags: [] };
      record('[executor] Round 1', { type: 'round', ...round, decisions });
    },
    async reasons() {
      const reasons = botReasonsFor(bot, await snapshot(), reading, { now: clock.now(), gaps: [] });
      return reasons.map(({ code, message }) => `${code}: ${message}`).join();
    },
  };
}

test.each([
  [NIT, 'deferred', /^$/],
  [NIT, 'unfixed', /^$/],
  [BUG, 'rejected', /^$/],
  [BUG, 'unfixed', /^bot-finding-survives/],
])(
  'with no score, each finding is triaged once, and only a blocking one must be settled, case %#',
  async (remark, outcome, after) => {
    const { review, reasons, decided } = watched('coderabbit');
    review('coderabbit', remark);
    expect(await reasons()).toMatch(/^bot-findings/);
    await decided(outcome);
    expect(await reasons()).toMatch(after);
  },
);

test("a finding in a review's body stands over a later clean review, until it is fixed", async () => {
  const { repo, review, reasons, decided, push } = watched('copilot');
  const body =
    '### 🔵 Needs a closer look\n\n<summary>Previously missed (1)</summary>\n\n`a.js:1`\n\nIt overflows.';
  repo.review(1, { body, as: STAND_IN_BOTS.copilot.as });
  push();
  review('copilot');
  expect(await reasons()).toMatch(/^bot-findings/);
  await decided('fixed');
  push();
  review('copilot');
  expect(await reasons()).toBe('');
});

test("one bot's 5/5 neither passes another's finding nor ends the rounds by being repeated", async () => {
  const { review, reasons, decided, push } = watched('greptile, codex');
  review('greptile');
  expect(await reasons()).toMatch(/^bot-not-asked: Codex/);
  review('codex', NIT);
  expect(await reasons()).toMatch(/^bot-findings/);
  await decided('fixed');
  push();
  review('greptile');
  review('codex', BUG);
  expect(await reasons()).toMatch(/^bot-findings/);
});

test('each of several bots is asked twice for a head at most', async () => {
  const { asked, reasons, clock } = watched('copilot, bugbot');
  for (const _ of [1, 2]) {
    expect(await reasons()).toMatch(/^bot-not-asked: Copilot/);
    asked('copilot');
    expect(await reasons()).toMatch(/^bot-not-asked: Bugbot/);
    asked('bugbot');
    expect(await reasons()).toMatch(/^bot-pending/);
    clock.advance(HALF_AN_HOUR);
  }
  expect(await reasons()).toMatch(/^bot-not-reviewed/);
});

test("one bot's refusal is not made up for by another's pass", async () => {
  const { repo, review, reasons } = watched('bugbot, coderabbit');
  review('bugbot');
  STAND_IN_BOTS.coderabbit.refuse(repo, 1);
  expect(await reasons()).toMatch(/^bot-not-reviewed: CodeRabbit/);
});
