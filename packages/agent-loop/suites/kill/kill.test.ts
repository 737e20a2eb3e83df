import { readMarker } from '@agent-loop/core/internal';
import { describe, expect, test } from 'vitest';
import { tasks } from '../../test/run/project.ts';
import { PULL, type Story, tell } from './story.ts';
import type { Tripwire } from './tripwire.ts';

// The points are those of an undisturbed run, so a write that is added later is covered by itself.
let points: ReturnType<Tripwire['passed']> = [];
await tell(
  null,
  (world) => world,
  (story) => {
    checkOutcome(story, 0);
    points = story.tripwire.passed();
  },
);

test('the run that is killed makes every kind of write', () => {
  expect(new Set(points.map(({ kind, what }) => what || kind))).toEqual(
    new Set([
      'POST issues/1/comments',
      'PATCH issues/comments/ID',
      'POST issues/1/labels',
      'turn',
      'push',
      'POST pulls',
      'POST issues/2/comments',
      'POST pulls/2/comments/ID/replies',
      'POST issues/2/labels',
      'DELETE issues/2/labels/needs-operator',
      'DELETE issues/1/labels/in-progress',
    ]),
  );
});

for (const point of points) {
  describe.concurrent(`kill -9 ${point.when} ${point.kind} ${point.count} ${point.what}`, () => {
    test('and a restart here', () =>
      tell(
        point,
        (world) => world,
        (story) => {
          expect(story.wasKilled).toBe(true);
          checkOutcome(story, 0);
        },
      ));

    // To another machine, after one write is much like before the next. So half of them have the first
    // clone's folder name, as on a CI runner, and half have another.
    test('and a restart on another machine', () =>
      tell(
        point,
        (world) => world.machine({ clone: point.when === 'after' ? 'clone' : 'other' }),
        (story) => {
          expect(story.wasKilled).toBe(true);
          checkOutcome(story, 1);
        },
      ));
  });
}

/** `lostTurns`: how many finished turns may have been paid for without anything to show. */
function checkOutcome({ world, remarks, output }: Story, lostTurns: number) {
  const { repo } = world;
  const same = (actual: unknown, what: string) => expect(actual, `${what}\n${output}`);
  const pull = repo.pull(PULL);
  same([...repo.state.branches.keys()].sort(), 'one branch').toEqual(['issue-1-greet-people', 'main']);
  same(repo.pulls(), 'one pull request').toHaveLength(1);
  same([repo.labels(1), repo.labels(PULL)], 'no label is left').toEqual([[], []]);

  const bodies = [pull, ...repo.comments(1), ...pull.comments, ...pull.inlineComments].map(
    ({ body }) => body,
  );
  const markers = bodies.flatMap((body) => readMarker(body)?.marker ?? []);
  const ofKind = (...kinds: string[]) => markers.filter(({ kind }) => kinds.includes(kind));
  const verdicts = ofKind('findings', 'approve');
  const answers = ofKind('pull', 'summary', 'reply').flatMap((marker) => marker.answers ?? []);
  const unique = (all: unknown[], what: string) => same(all, what).toEqual([...new Set(all)]);
  unique(
    markers.map(({ id }) => id),
    'no post twice',
  );
  unique(
    verdicts.map(({ head }) => head),
    'one verdict a head',
  );
  // The issue's own text is named by every answer, to show which wording it saw.
  unique(
    answers.filter((key) => !key.startsWith('text:')),
    'nothing answered twice',
  );
  const claims = repo.comments(1).filter(({ body }) => body.includes('Claimed by'));
  same(claims, 'one claim').toHaveLength(1);

  const prompts = world.turns.filter(({ brief }) => brief.role === 'executor').map(({ prompt }) => prompt);
  for (const { id, text } of remarks) {
    same(
      prompts.some((prompt) => prompt.includes(text)),
      `an executor saw "${text}"`,
    ).toBe(true);
    // What was said before the claim is part of the issue.
    if (id < claims[0].id) continue;
    same(
      answers.some((key) => key.includes(`:${id}@`)),
      `"${text}" is answered`,
    ).toBe(true);
  }

  const delivered = ofKind('pull', 'summary').length + verdicts.length;
  same(world.turns.length - delivered, `turns paid for in vain: ${tasks(world)}`).toBeLessThanOrEqual(
    lostTurns,
  );
}
