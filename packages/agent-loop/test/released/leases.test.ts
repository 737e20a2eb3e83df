import { readFileSync } from 'node:fs';
import * as core from '@agent-loop/core/internal';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { fixture, loadRecording, stageAfter } from './recordings.ts';
import { Stage } from './stage.ts';
import { play, RUNNER, STORIES } from './stories.ts';

const OTHER = { id: 'bbbb2222bbbb2222', clone: 'other' };
const MARKER = /<!-- agent-loop:v1 (.*) -->$/;
const isReleasedRecord = new Ajv2020().compile(
  JSON.parse(readFileSync(fixture('launch-record.schema.json'), 'utf8')),
);

/** The launches on one thread as the release reads them: one record that it cannot read drops the whole log. */
function seenByRelease({ repo }: Stage, number = 1) {
  return repo.comments(number).flatMap(({ body }) => {
    const { kind, runner, launches } = JSON.parse(MARKER.exec(body)?.[1] ?? '{}');
    return kind === 'launches' && runner && launches.every((launch) => isReleasedRecord(launch))
      ? launches
      : [];
  });
}

/** The release is in the middle of this turn, on another machine. */
function duringTurn(story: string, task: string) {
  const events = loadRecording(story);
  const before = events.slice(
    0,
    events.findIndex((event) => event.task === task),
  );
  return stageAfter(
    story,
    before.filter(({ write }) => !write),
  );
}

function logOf({ repo }: Stage) {
  const { id, body } = repo.comments(1).find((comment) => comment.body.includes('"kind":"launches"'));
  const { text, marker } = core.readMarker(body);
  return {
    marker,
    rewrite: (changed, version = 1) =>
      repo.editComment(id, core.withMarker(text, changed).replace(':v1 ', `:v${version} `)),
  };
}

test.each([
  ['issue-with-findings', 'implement', 'run'],
  ['issue-with-findings', 'review', 'run'],
  ['issue-with-findings', 'address', 'run'],
  ['issue-with-bot', 'triage', 'run'],
  ['issue-with-bot', 'triage', 'pr review'],
  ['pr-review-merged', 'triage', 'pr review'],
])("in %s the release's lease for %s holds our %s back, until it runs out", async (story, task, command) => {
  const stage = await duringTurn(story, task);
  const done = stage.tasks();
  await play(core, stage, { runner: OTHER, command, forMs: 4 * 60_000 });
  expect(stage.tasks()).toEqual(done);
  stage.clock.advance(6 * 60_000);
  await play(core, stage, { runner: OTHER, command, startId: 'later' });
  expect(stage.tasks()[done.length]).toBe(task);
});

test.each(Object.keys(STORIES))(
  'in %s the release sees our lease during every turn, and counts them all',
  async (name) => {
    const held = [];
    const stage = new Stage({
      ...STORIES[name],
      answer(brief, { clock }) {
        const open = seenByRelease(stage).filter(
          ({ state, expires }) => state === 'open' && expires > clock.now(),
        );
        held.push(...open.map(({ task }) => task));
        return STORIES[name].answer(brief, stage);
      },
    });
    await play(core, stage);
    const periodsOf = (played) =>
      seenByRelease(played).map(({ task, period, state }) => [task, period, state]);
    expect(held).toEqual(STORIES[name].tasks);
    expect(periodsOf(stage)).toEqual(periodsOf(await stageAfter(name, loadRecording(name))));
  },
);

/** `pr review` on the pull request #1, which closes #2. `look` is called in each turn. */
function withIssue(look) {
  const story = STORIES['pr-review-merged'];
  const stage = new Stage({
    ...story,
    answer(brief) {
      look(stage);
      return story.answer(brief, stage);
    },
  });
  stage.repo.createIssue({ title: 'Greet people' });
  stage.repo.edit(1, { body: 'Closes #2' });
  return stage;
}

test("the release's run, which reads only the issue, sees the lease of pr review, and nothing stays there", async () => {
  const seen = [];
  const stage = withIssue(({ clock }) =>
    seen.push(
      seenByRelease(stage, 2).filter(({ state, expires }) => state === 'open' && expires > clock.now()),
    ),
  );
  await play(core, stage);
  // The release counts no turn for such a record, and takes no branch from it.
  expect(seen).toMatchObject(
    stage.story.tasks.map((task) => [{ task, role: 'reviewer', wasRefused: true, branch: 'issue-2' }]),
  );
  expect(stage.story.hasEnded(stage)).toBe(true);
  expect(stage.repo.comments(2)).toEqual([]);
});

test('where the release writes its record just before our copy, we withdraw, as it expects', async () => {
  const stage = withIssue(() => {});
  const { forge } = stage.ports();
  const { marker } = logOf(await duringTurn('issue-with-findings', 'review'));
  const launches = [{ ...marker.launches.at(-1), expires: stage.clock.now() + 3_600_000 }];
  function apply(effect) {
    if (effect.number === 2)
      stage.repo.comment(2, core.withMarker('[executor] Work log', { ...marker, launches }));
    return forge.apply(effect);
  }
  const end = await play(core, stage, { runner: OTHER, ports: { forge: { ...forge, apply } } });
  expect(end.ending.outcome).toBe('held');
  expect(stage.tasks()).toEqual([]);
  expect(seenByRelease(stage, 2)).toEqual(launches);
});

test('an issue that refuses the copy does not stop pr review', async () => {
  const stage = withIssue(() => {});
  const { forge } = stage.ports();
  const apply = (effect) =>
    effect.number === 2
      ? Promise.reject(new core.OutsideCallError('#2 is locked', 'refused'))
      : forge.apply(effect);
  await play(core, stage, { ports: { forge: { ...forge, apply } } });
  expect(stage.story.hasEnded(stage)).toBe(true);
  expect(stage.reports.filter(({ event }) => event === 'refused')).toHaveLength(1);
});

const LATER = { role: 'planner', task: 'plan', state: 'paused', spend: { euros: 1 }, effort: 'high' };

test("a later release's launch holds the lease and draws on the budget, whatever it is called", async () => {
  const stage = await duringTurn('issue-with-findings', 'review');
  const { marker, rewrite } = logOf(stage);
  const launches = marker.launches.with(-1, { ...marker.launches.at(-1), ...LATER });
  rewrite({ ...marker, launches });
  const done = stage.tasks();
  await play(core, stage, { runner: OTHER, forMs: 4 * 60_000 });
  expect(stage.tasks()).toEqual(done);

  const spent = Array.from({ length: 30 }, (_, index) => ({ ...launches.at(-1), id: `later-${index}` }));
  rewrite({ ...marker, launches: [...launches, ...spent] });
  await play(core, stage, { runner: OTHER, startId: 'later' });
  expect(stage.tasks()).toEqual(done);
  expect(stage.repo.comments(1).at(-1).body).toContain('issue-budget is used up');
});

test('what a later release wrote in our own log is still there after we have added to it', async () => {
  const stage = await duringTurn('issue-with-findings', 'review');
  const { marker, rewrite } = logOf(stage);
  const later = { ...marker.launches[0], ...LATER, id: 'later', expires: 0 };
  rewrite({ ...marker, total: 3, launches: [later, ...marker.launches] });
  await play(core, stage, { runner: RUNNER });
  expect(stage.story.hasEnded(stage)).toBe(true);
  expect(logOf(stage).marker).toMatchObject({ total: 3, launches: expect.arrayContaining([later]) });
});

test.each([
  ['a marker of a later version', (marker) => marker, 2],
  ['launches in another form', (marker) => ({ ...marker, launches: [{ lease: 'for ever' }] }), 1],
])('a log with %s starts nothing, and the operator is told to upgrade', async (_, change, version) => {
  const stage = await duringTurn('issue-with-findings', 'review');
  const { marker, rewrite } = logOf(stage);
  rewrite(change(marker), version);
  const done = stage.tasks();
  await play(core, stage, { runner: OTHER });
  expect(stage.tasks()).toEqual(done);
  expect(stage.reports.map(({ message }) => message).join('\n')).toContain('newer agent-loop');
});
