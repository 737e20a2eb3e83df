// After a seeded history, `status` and `explain` say whose turn it is, and then `run` shows what it does.
import * as core from '@agent-loop/core/internal';
import { assessBy, Dice, scriptedBot } from '@agent-loop/testkit/internal';
import { expect, test } from 'vitest';
import { Stage } from '../released/stage.ts';
import { play, STORIES } from '../released/stories.ts';

const HISTORIES = Number(process.env.HISTORIES ?? 70);
const BASIS = STORIES['issue-with-bot'];
const BLOCK = STORIES['issue-parked'].block;
const KEYS = [
  '',
  '',
  'review-bot: greptile\n',
  'qa-gate: on\n',
  'issue-budget: 2 turns\n',
  'max-rounds: 1\n',
];
const REVIEWING = { command: 'pr review', merge: 'off', runner: { id: 'cccc3333cccc3333', clone: 'other' } };

const EVENTS = {
  'pr review': (stage, _, startId) => play(core, stage, { ...REVIEWING, startId }),
  'pr review, cut short': (stage, _, startId) => play(core, stage, { ...REVIEWING, startId, forMs: 4000 }),
  run: (stage, _, startId) => play(core, stage, { command: 'run', startId, forMs: 20_000 }),
  push: ({ repo }, pull) => repo.setCheck(repo.pushToPull(pull), { conclusion: 'success' }),
  'red check': ({ repo }, pull) => repo.setCheck(pull, { conclusion: 'failure' }),
  comment: ({ repo }, pull) => repo.comment(pull, 'Please rename it.'),
};

async function history(seed: number) {
  const dice = new Dice(seed);
  const block = BLOCK + dice.oneOf(KEYS);
  const origin = dice.oneOf(['run', 'person', 'person with an issue']);
  const roles = [];
  function answer(brief) {
    roles.push(brief.role);
    return BASIS.answer(brief.task === 'qa' ? { task: 'review' } : brief);
  }
  const stage = new Stage({ command: origin, block, answer, hasEnded: () => false });
  const { repo, clock } = stage;
  while (repo.pulls().length === 0) await play(core, stage, { forMs: 10_000 });
  if (origin === 'person with an issue')
    repo.edit(1, { body: `Closes #${repo.createIssue({ title: 'Greet people' })}` });
  const pull = repo.pulls()[0].number;
  const events = Array.from({ length: dice.between(1, 4) }, () =>
    dice.oneOf(['pr review', ...Object.keys(EVENTS)]),
  );
  for (const [index, event] of events.entries()) {
    clock.advance(2000);
    await EVENTS[event](stage, pull, `start-${index}`);
  }
  return {
    stage,
    pull,
    roles,
    story: `${seed}: ${origin}; ${block.slice(BLOCK.length)}${events.join('; ')}`,
  };
}

async function look(stage: Stage, pull: number) {
  const reading = core.parseConfig(stage.story.block);
  const ports = stage.ports();
  const judges = { assess: assessBy(ports.clock), reviewBot: () => scriptedBot };
  const repo = stage.repo.state.repository.name;
  const onlooker = { ...judges, repo, defaultBranch: 'main', config: () => reading.config };
  const { needsYou, inProgress, parked } = await core.readStatus(ports, onlooker, null);
  const saved = { snapshot: await ports.forge.snapshot(pull), reading, now: stage.clock.now() };
  return { item: [...needsYou, ...inProgress, ...parked][0], explained: core.explainPull(saved, judges) };
}

/** The role for which `run` first acts. Asking the bot is the executor's work too. */
async function firstToAct({ stage, roles }) {
  const [turns, events] = [roles.length, stage.events.length];
  const first = () =>
    stage.events
      .slice(events)
      .find(({ task, effect }) => task || effect?.body?.startsWith(scriptedBot.trigger));
  stage.story.hasEnded = first;
  await play(core, stage, { command: 'run', startId: 'last', forMs: 70_000 });
  return first() && (first().task ? roles[turns] : 'executor');
}

test(
  'status, explain and run agree on whether it is ready, and on whose turn it is',
  async () => {
    const met = new Set();
    for (let seed = 1; seed <= HISTORIES; seed++) {
      const played = await history(seed);
      const { item, explained } = await look(played.stage, played.pull);
      const story = `${played.story}\n${JSON.stringify({ item, explained })}`;
      met.add(`${item.loop} ${item.state}`);
      if (item.state === 'working') continue;
      expect(explained.ready, story).toBe(item.state === 'ready');
      if (explained.turn !== item.turn)
        expect(explained.notes, story).toContain(`the ${item.turn} comes first: ${item.message}`);
      const isPrReviews = item.loop === 'pr-review' && item.turn === 'executor';
      const isRuns = core.ROLES.includes(item.turn) && !isPrReviews;
      expect(await firstToAct(played), story).toBe(isRuns ? item.turn : undefined);
    }
    const states = ['ready', 'waiting', 'stuck'];
    expect([...met]).toEqual(
      expect.arrayContaining([
        ...states.flatMap((state) => [`issues ${state}`, `pr-review ${state}`]),
        'issues parked',
      ]),
    );
  },
  HISTORIES * 2000,
);
