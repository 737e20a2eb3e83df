// Each bot from its first review to ready, through the built command.
import { expect, test } from 'vitest';
import { FILES, fix, REJECTED, triage } from '../pr-review/pull.ts';
import { createProject, IMPLEMENTED, runArgs, tasks } from '../run/project.ts';
import { createWorld, until } from '../support/world.ts';
import { BUG, NIT } from './memory-pull.ts';
import { STAND_IN_BOTS } from './stand-in-bots.ts';

const SCORELESS = ['coderabbit', 'copilot', 'codex', 'bugbot'];
const SCRIPT = {
  implement({ write }) {
    write(FILES);
    return IMPLEMENTED;
  },
  triage: triage([NIT, REJECTED]),
  fix,
};

/** It reviews a pull request when it opens, and then each push or only on request. It finds `remarks` once. */
function install(repo, name, remarks, when: 'pushed' | 'asked') {
  const bot = STAND_IN_BOTS[name];
  let reviews = 0;
  const review = ({ number }) => bot.review(repo, number, reviews++ === 0 ? remarks : []);
  repo.events.on('pull-opened', review);
  if (when === 'pushed') repo.events.on('pull-head', review);
  else if (bot.mention === null) repo.events.on('review-requested', review);
  else repo.events.on('comment', (comment) => comment.body.startsWith(bot.mention) && review(comment));
  return () => reviews;
}

const repliesOn = (pull) =>
  pull.inlineComments.filter(({ inReplyTo }) => inReplyTo).map(({ inReplyTo }) => inReplyTo);
const threadsOn = (pull) => pull.inlineComments.filter(({ inReplyTo }) => !inReplyTo).map(({ id }) => id);

async function prReview(world) {
  world.repo.openPull({ branch: 'feature', files: FILES });
  const agent = world.agent((turn) => SCRIPT[turn.brief.task](turn));
  const { stdout } = await world.cli([
    'pr',
    'review',
    '1',
    '--interval',
    '0.1',
    '--json',
    '--agent-command',
    agent,
  ]);
  return JSON.parse(stdout);
}

test.each(SCORELESS)('run takes a pull request from the first review of %s to ready', async (name) => {
  const world = await createProject({ config: { 'review-bot': name } });
  install(world.repo, name, [BUG, NIT], 'pushed');
  const running = world.spawnCli(runArgs(world, SCRIPT));
  await until(() => running.stdout.includes('MERGE_READY #2'));
  expect(tasks(world)).toEqual(['implement', 'triage', 'fix', 'review']);
  expect(repliesOn(world.repo.pull(2))).toEqual(threadsOn(world.repo.pull(2)));
});

test.each(SCORELESS)('pr review fixes what %s found, asks it again once, and passes', async (name) => {
  const world = await createWorld({ config: { 'review-bot': name, 'ci-grace': '0s' } });
  const reviews = install(world.repo, name, [BUG, NIT], 'asked');
  expect(await prReview(world)).toMatchObject({ outcome: 'passed', rounds: 1 });
  expect([tasks(world), reviews()]).toEqual([['triage', 'fix'], 2]);
});

test('two bots that report one bug cause one fix, and each is answered and asked by itself', async () => {
  const world = await createWorld({ config: { 'review-bot': 'greptile, codex, bugbot', 'ci-grace': '0s' } });
  const reviews = [
    install(world.repo, 'greptile', [BUG], 'asked'),
    install(world.repo, 'codex', [{ ...BUG, title: 'Overflow of the counter' }], 'asked'),
    install(world.repo, 'bugbot', [], 'pushed'),
  ];
  expect(await prReview(world)).toMatchObject({ outcome: 'passed', rounds: 1 });
  expect(tasks(world)).toEqual(['triage', 'fix']);
  expect(reviews.map((count) => count())).toEqual([2, 2, 2]);
  expect(repliesOn(world.repo.pull(1))).toEqual(threadsOn(world.repo.pull(1)));
  expect(world.repo.comments(1).filter(({ body }) => body.startsWith('@cursor'))).toEqual([]);
});
