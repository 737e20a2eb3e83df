import { expect, test } from 'vitest';
import { namesMatching } from './branch-rules.ts';
import { believe } from './mergeability.ts';
import { authorOf } from './shapes.ts';
import { arrivalOf } from './timeline.ts';

const FRESH = {
  isDigested: true,
  isBaseDigested: true,
  isDraft: false,
  isMergeable: true,
  mayConflict: true,
  openPullCount: 1,
  watchedMs: 0,
  quietMs: 0,
};

test.each([
  ['a yes from before the push was taken in', { isDigested: false, mayConflict: false }, 'not yet'],
  ['a yes just after a push to the same file', {}, 'not yet'],
  ['a yes that has lasted', { watchedMs: 3000 }, true],
  ["a yes while the base's push waits in a queue", { isBaseDigested: false, watchedMs: 9000 }, 'not yet'],
  [
    "a yes where the base's push has left the feed",
    { isBaseDigested: false, watchedMs: 5000, quietMs: 60_000 },
    true,
  ],
  ['a yes in a quiet repository', { quietMs: 60_000 }, true],
  ['a yes where no file is shared', { mayConflict: false }, true],
  ['a no where no file is shared', { isMergeable: false, mayConflict: false, watchedMs: 60_000 }, 'not yet'],
  ['a no that has lasted', { isMergeable: false, watchedMs: 6000 }, false],
  ['a no behind a long queue', { isMergeable: false, watchedMs: 6000, openPullCount: 30 }, 'not yet'],
  ['a first no in a quiet repository', { isMergeable: false, quietMs: 60_000 }, 'not yet'],
  ["a draft's no", { isMergeable: false, isDraft: true, watchedMs: 60_000 }, null],
])('%s', (_, sighting, verdict) => {
  expect(believe({ ...FRESH, ...sighting })).toBe(verdict);
});

test('only the last push can have brought the head', () => {
  const push = (created_at: number, commit_ids: string[], is_force_push = false) => ({
    type: 'pull_push',
    body: JSON.stringify({ is_force_push, commit_ids }),
    review_id: 0,
    created_at,
  });
  const timeline = [push(1, ['a', 'b']), push(2, ['c', 'd'])];
  expect([arrivalOf('d', timeline), arrivalOf('b', timeline)]).toEqual([{ at: 2, previous: 'b' }, null]);
  expect(arrivalOf('e', [push(3, ['d', 'e'], true)])).toEqual({ at: 3, previous: 'd' });
  expect(arrivalOf('d', [...timeline, { ...push(3, []), body: '' }])).toBeNull();
});

test('a required pattern names each check that it matches, or stays missing', () => {
  const checks = ['ci/unit', 'ci/e2e', 'c++ (x)'].map((name) => ({ name, app: '' }));
  expect(namesMatching(['ci/{unit,lint}', 'c++ (?)', 'ci.*'], checks)).toEqual([
    'ci/unit',
    'c++ (x)',
    'ci.*',
  ]);
  expect(namesMatching(['*'], [])).toEqual(['*']);
});

test("an imported post is nobody's, although it is filed under the importer", () => {
  expect(authorOf({ user: { id: 1, login: 'operator' }, original_author: 'somebody', body: '' })).toBeNull();
});
