// What every review bot's reader must do.
import { needsNoAnswer } from '@agent-loop/core/internal';
import { REVIEW_BOTS } from '@agent-loop/review-bots';
import { describe, expect, test } from 'vitest';
import { BUG, memoryPull, NIT } from './memory-pull.ts';
import { STAND_IN_BOTS } from './stand-in-bots.ts';

describe.each(Object.entries(REVIEW_BOTS))('%s', (name, bot) => {
  const standIn = STAND_IN_BOTS[name];
  function open() {
    const pull = memoryPull();
    return { ...pull, read: async () => bot.read(await pull.snapshot()) };
  }

  test('silence is no verdict, and a review that has started is running', async () => {
    const { repo, read } = open();
    expect((await read()).kind).toBe('no-verdict');
    standIn.start(repo, 1);
    expect((await read()).kind).toBe('running');
  });

  test('a clean review is a verdict on that head, and on no later one', async () => {
    const { repo, read, push } = open();
    standIn.review(repo, 1, []);
    expect(await read()).toMatchObject({ kind: 'verdict', commit: repo.pull(1).head, findings: [] });
    push();
    expect((await read()).kind).toBe('no-verdict');
  });

  test('a finding has its place, level, words and thread, and outlasts a clean review', async () => {
    const { repo, read, push } = open();
    const { head } = repo.pull(1);
    standIn.review(repo, 1, [BUG, NIT]);
    const findings = [BUG, NIT].map(({ path, title, blocks }) => ({
      path,
      startLine: 1,
      severity: blocks ? 'P1' : 'P2',
      body: expect.stringMatching(new RegExp(`^\\W*${title}\\W*$`)),
      thread: expect.any(Number),
      commit: head,
    }));
    const first = await read();
    expect(first).toMatchObject({ kind: 'verdict', findings });
    repo.reply(1, first.findings[0].thread, 'Understood.', { as: standIn.as });
    push();
    standIn.review(repo, 1, []);
    expect((await read()).findings).toEqual(first.findings);
  });

  test('a refusal is never a pass, though the head before was clean, and a later review overtakes it', async () => {
    const { repo, read, push, clock } = open();
    standIn.review(repo, 1, []);
    push();
    standIn.refuse(repo, 1);
    expect((await read()).kind).toMatch(/^(skipped|out-of-credit)$/);
    clock.advance(1000);
    standIn.review(repo, 1, []);
    expect((await read()).kind).toBe('verdict');
  });

  test('a format that we do not know is never a pass', async () => {
    const { repo, read } = open();
    repo.review(1, { body: '## All clear\n\nNothing to report.', as: standIn.as });
    repo.comment(1, 'Looks good to me!', { as: standIn.as });
    expect((await read()).kind).toMatch(/^(no-verdict|unreadable)$/);
  });

  test("somebody else's copy of a clean review is nothing, and unreadable checks give no verdict", async () => {
    const { repo, snapshot } = open();
    standIn.review(repo, 1, []);
    const real = await snapshot();
    const author = { login: standIn.as.replace('[bot]', ''), isBot: false, association: 'OWNER' };
    const copied = (posts) => posts.map((post) => ({ ...post, author }));
    const copy = { ...real, comments: copied(real.comments), reviews: copied(real.reviews), checks: [] };
    expect(bot.read(copy).kind).toBe('no-verdict');
    expect(bot.read({ ...real, checks: null }).kind).toBe('unknown');
  });

  test('it is asked by a comment that starts no turn, or as a reviewer', () => {
    const isByComment = bot.reviewer === undefined;
    expect([bot.isTrigger(bot.trigger), needsNoAnswer(bot.trigger)]).toEqual([isByComment, isByComment]);
    expect(bot.isTrigger(`Write \`${bot.trigger}\` to ask.`)).toBe(false);
    expect(
      Object.values(REVIEW_BOTS).filter((other) => other !== bot && other.isTrigger(bot.trigger)),
    ).toEqual([]);
  });
});
