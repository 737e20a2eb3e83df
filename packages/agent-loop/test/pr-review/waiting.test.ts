import { expect, test } from 'vitest';
import { until } from '../support/world.ts';
import { AS_BOT, BUG, CLEAN, createPull, listen, scored } from './pull.ts';

const MINUTE = 60_000;
const MANUAL = { bot: { reviewsPushes: false } };
const notReviewed = (why: string) => ({
  exitCode: 10,
  outcome: 'not-reviewed',
  reason: expect.stringContaining(why),
});

/** A new head that came long enough ago to have started a review, if it was going to. */
function pushB(pull) {
  pull.repo.push('feature', { 'c.js': 'b();\n' });
  pull.standIn.clock.advance(MINUTE);
}

test('A skip notice → end at once as "not reviewed", with the reason.', async () => {
  const pull = await createPull(['skipped']);
  const notes = listen(pull);
  expect(await pull.review(['--merge=anyway'])).toMatchObject(notReviewed('too many files'));
  expect([pull.requests(), pull.state(), pull.repo.labels(1)]).toEqual([[], 'open', ['needs-operator']]);
  expect(notes()).toMatchObject([{ event: 'stalled' }]);
});

test('The summary is recent but names A; head is B → request one review.', async () => {
  const pull = await createPull([CLEAN, scored(4)], MANUAL);
  pushB(pull);
  expect(await pull.review()).toMatchObject({ outcome: 'passed', lastScore: 4 });
  expect(pull.requests()).toHaveLength(1);
});

test('One exit condition cannot be parsed → say which; do not just wait.', async () => {
  const pull = await createPull([CLEAN]);
  const [{ id, body }] = pull.repo.comments(1);
  pull.repo.editComment(id, body.replace('5/5', 'high').replace('score:5', 'score:high'));
  expect(await pull.review(['--merge=anyway'])).toMatchObject(
    notReviewed('the score in its summary cannot be read'),
  );
  expect([pull.requests(), pull.state()]).toEqual([[], 'open']);
});

test('The bot never answers → bounded requests, then the operator.', async () => {
  const pull = await createPull(['silence']);
  pull.standIn.clock.advance(MINUTE);
  const running = pull.spawnCli(pull.args(['--json']));
  await until(() => pull.requests().length === 1);
  await running.waitFor('waiting: Greptile has no verdict');
  pull.standIn.clock.advance(31 * MINUTE);
  await until(() => pull.requests().length === 2);
  pull.standIn.clock.advance(31 * MINUTE);
  const { stdout, exitCode } = await running.done;
  expect({ ...JSON.parse(stdout), exitCode }).toMatchObject(notReviewed('2 requests unanswered'));
  expect(await pull.review([], {}, pull.machine())).toMatchObject(notReviewed('2 requests unanswered'));
  expect(pull.requests()).toHaveLength(2);
});

test('The last review object is for A, while the summary, edited in place, names the head B → the summary counts.', async () => {
  const pull = await createPull([scored(2, BUG), CLEAN]);
  pull.repo.review(1, { body: 'Score: 2/5', ...AS_BOT });
  pull.repo.push('feature', { 'a.js': 'mended();\n' });
  expect(await pull.review()).toMatchObject({ outcome: 'passed', lastScore: 5, rounds: 0 });
  expect(pull.requests()).toEqual([]);
});

test('An error notice, a `neutral` check and a 5/5 for an earlier commit → one retry, then the operator.', async () => {
  const pull = await createPull([CLEAN, 'error'], { bot: { reviewsPushes: true } });
  pull.repo.push('feature', { 'c.js': 'b();\n' });
  expect(await pull.review(['--merge=anyway'])).toMatchObject({
    ...notReviewed('failed to review'),
    lastScore: null,
  });
  expect([pull.requests().length, pull.state()]).toEqual([1, 'open']);
});

test('A summary with a score and no footer → it counts only with a finished check run on the head.', async () => {
  const pull = await createPull(['silence']);
  const summary = '<h3>Greptile Summary</h3>\n\n<h3>Confidence Score: 5/5</h3>';
  const id = pull.repo.comment(1, summary, AS_BOT);
  expect(await pull.review(['--merge', '--timeout', '1'])).toMatchObject(notReviewed('names no commit'));
  pull.repo.setCheck(1, { name: 'Greptile Review', app: 'greptile-apps', conclusion: 'success' });
  pull.repo.editComment(id, `${summary}\n`);
  expect(await pull.review(['--merge'])).toMatchObject({ outcome: 'merged' });
});

test('Triggers go unanswered in an outage → they spend no round, and the old score is not used.', async () => {
  const pull = await createPull([CLEAN, 'silence'], MANUAL);
  pushB(pull);
  const unanswered = { ...notReviewed('--timeout (1s) has passed'), rounds: 0, lastScore: null };
  for (const _ of [1, 2])
    expect(await pull.review(['--merge=anyway', '--timeout', '1'])).toMatchObject(unanswered);
  expect([pull.requests().length, pull.tasks(), pull.state()]).toEqual([1, [], 'open']);
});

test.each([
  [false, 1],
  [true, 0],
])(
  'A push starts no review → post one trigger. A push starts one → post none. (%s)',
  async (reviewsPushes, requests) => {
    const pull = await createPull([scored(2, BUG), CLEAN], { bot: { reviewsPushes, delayMs: 300 } });
    expect(await pull.review()).toMatchObject({ outcome: 'passed', rounds: 1 });
    expect([pull.requests().length, pull.bot.calls.length]).toEqual([requests, 2]);
  },
);

test('Reviews are refused for lack of credit → say so and remember it; later runs do not keep asking.', async () => {
  const pull = await createPull(['out-of-credit', 'silence'], MANUAL);
  expect(await pull.review()).toMatchObject(notReviewed('out of credit'));
  pushB(pull);
  expect(await pull.review([], {}, pull.machine())).toMatchObject(notReviewed('out of credit'));

  const second = pull.repo.openPull();
  pull.standIn.clock.advance(MINUTE);
  const { stdout, exitCode } = await pull.cli(pull.args().with(2, String(second)));
  expect([exitCode, stdout]).toEqual([10, expect.stringContaining('out of credit')]);
  expect(pull.bot.calls).toHaveLength(2);
});

test('The only bot activity is a billing notice in a review, with no score and no comments → not reviewed, not merged.', async () => {
  const pull = await createPull(['out-of-credit']);
  expect(await pull.review(['--merge=anyway'])).toMatchObject(notReviewed('trial accounts'));
  expect([pull.requests(), pull.state()]).toEqual([[], 'open']);
});

test("the operator's own request, or a review that hangs, is not asked for again", async () => {
  const asked = await createPull(['silence']);
  asked.standIn.clock.advance(MINUTE);
  asked.repo.comment(1, 'Please have a look, @greptileai');
  expect(await asked.review(['--timeout', '1'])).toMatchObject(notReviewed('--timeout'));
  const hung = await createPull(['hang']);
  hung.standIn.clock.advance(31 * MINUTE);
  expect(await hung.review()).toMatchObject(notReviewed('has not finished'));
  expect([asked.requests(), hung.requests()]).toEqual([[], []]);
});

test('the simple rule: a score in the body of a review, whose findings may follow it', async () => {
  const pull = await createPull(['silence', CLEAN]);
  pull.repo.review(1, { body: 'Confidence: 4/5', ...AS_BOT });
  const running = pull.spawnCli(pull.args(['--interval', '1']));
  await running.waitFor('may still be posting its findings');
  pull.repo.inlineComment(1, { path: 'a.js', line: 1, body: '<img alt="P1"> **Late**', ...AS_BOT });
  pull.standIn.clock.advance(MINUTE);
  expect((await running.done).stdout).toContain('Rounds: 1 of 5');
});

test('a review whose check run ends before its summary shows is not asked for again', async () => {
  const pull = await createPull([scored(2), 'silence'], MANUAL);
  const [{ id, body }] = pull.repo.comments(1);
  const reviewed = pull.repo.pull(1).head;
  pushB(pull);
  pull.repo.setCheck(1, { name: 'Greptile Review', app: 'greptile-apps', conclusion: 'success' });
  const running = pull.spawnCli(pull.args());
  await running.waitFor('waiting: Greptile has no verdict');
  pull.repo.editComment(id, body.replace(reviewed, pull.repo.pull(1).head).replace('score:2', 'score:5'));
  expect([(await running.done).exitCode, pull.requests()]).toEqual([0, []]);
});

test("after a skip notice it says how to go on, and waits for the operator's own request", async () => {
  const pull = await createPull(['skipped', 'silence']);
  expect((await pull.cli(pull.args())).stdout).toContain('To go on, ask Greptile for a review yourself');
  pull.standIn.clock.advance(MINUTE);
  pull.repo.comment(1, '@greptile-apps');
  expect(await pull.review(['--timeout', '1'])).toMatchObject(notReviewed('was asked again'));
  expect(pull.requests()).toEqual([]);
});
