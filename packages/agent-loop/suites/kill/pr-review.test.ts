// A pull request from 2/5 to merged: a fix, a rejection, a request for a review, and the merge.
import { expect } from 'vitest';
import { BUG, CLEAN, createPull, fix, NIT, REJECTED, scored, triage } from '../../test/pr-review/pull.ts';
import { sweep } from './sweep.ts';

const ARGS = ['pr', 'review', '1', '--merge', '--interval', '0.1'];

await sweep({
  create: () => createPull([scored(2, BUG, NIT), CLEAN], { keep: true, bot: { reviewsPushes: false } }),
  canMove: true,
  handOver: 'round 1 was cut off before it posted',
  kinds: [
    'POST issues/1/comments',
    'PATCH issues/comments/ID',
    'turn',
    'push',
    'POST pulls/1/comments/ID/replies',
    'PUT pulls/1/merge',
    'DELETE issues/1/labels/needs-operator',
    'DELETE git/refs/heads/feature',
  ],
  async play(pull, { carryOn, runAtHome, hasMoved, check }) {
    const agent = pull.agent((turn) => (turn.brief.task === 'fix' ? fix : triage([NIT, REJECTED]))(turn));
    await carryOn(ARGS, agent);
    if (hasMoved()) check((await runAtHome(ARGS, agent)).exitCode, 'the first machine comes back').toBe(0);

    const posts = pull
      .bodies()
      .filter((body) => !body.includes('Work log'))
      .map((body) => body.split('\n')[0]);
    check([pull.state(), pull.repo.head('feature')], 'merged, and the branch is gone').toEqual([
      'merged',
      null,
    ]);
    check(pull.commits('main'), 'one commit').toHaveLength(1);
    check(posts, 'no post twice').toEqual([...new Set(posts)]);
    check(pull.bot.calls, 'two reviews are paid for').toHaveLength(2);
    check(pull.replies().sort(), 'one reply a thread').toEqual([
      expect.stringContaining('Fixed in'),
      expect.stringContaining('Rejected'),
    ]);
    // A round's rulings and edits are on one disk until it is pushed.
    check(pull.turns.length, `turns: ${pull.tasks()}`).toBeLessThanOrEqual(hasMoved() ? 4 : 2);
  },
});
