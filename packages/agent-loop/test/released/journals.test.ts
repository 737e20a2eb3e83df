// The release was stopped after each of its writes in turn, and today's code carries on from there.
import * as core from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { sampled } from '../support/sample.ts';
import { loadRecording, stageAfter } from './recordings.ts';
import { play, STORIES } from './stories.ts';

const SAID_ONCE = ['approve', 'findings', 'summary', 'reply', 'park'];

function outcomeOf({ repo, heads }) {
  const comments = repo.state.records.flatMap((record) => [
    ...record.comments,
    ...(record.inlineComments ?? []),
  ]);
  const markers = comments.flatMap(({ body }) => core.readMarker(body)?.marker ?? []);
  return {
    pushes: heads.length,
    items: repo.state.records.map(({ item }) => [item.state, item.labels.toSorted()]),
    said: markers.map(({ kind }) => kind).filter((kind) => SAID_ONCE.includes(kind)),
    openLeases: markers.flatMap(({ launches = [] }) => launches).filter(({ state }) => state === 'open'),
  };
}

test.each(Object.keys(STORIES))('%s ends as it would have, with no turn paid for twice', async (name) => {
  const events = loadRecording(name);
  const whole = await stageAfter(name, events);
  expect(whole.tasks()).toEqual(STORIES[name].tasks);

  for (const count of sampled([...events.keys(), events.length])) {
    const stage = await stageAfter(name, events.slice(0, count));
    await play(core, stage, { startId: 'second' });
    expect(
      { hasEnded: stage.story.hasEnded(stage), tasks: stage.tasks(), ...outcomeOf(stage) },
      `after line ${count}:\n${stage.reports.map(({ message }) => message).join('\n')}`,
    ).toEqual({ hasEnded: true, tasks: whole.tasks(), ...outcomeOf(whole) });
  }
});
