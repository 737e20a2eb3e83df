import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../rules/config/config.ts';
import { holdLease } from './hold-lease.ts';

test.each([
  [2, 'withdrawn'],
  [3, undefined],
])("a retry whose record lands after another runner's launch heeds max-rounds %i", (maxRounds, state) => {
  const launch = { role: 'executor', task: 'implement', state: 'closed', spend: { tokens: 1 }, expires: 1e9 };
  const launches = [
    { ...launch, id: 'first', runner: 'a' },
    { ...launch, id: 'retry', runner: 'a', state: 'open', spend: null },
  ];
  const job = {
    run: { runner: { id: 'a' } },
    config: { ...DEFAULT_CONFIG, maxRounds },
    now: 0,
    lease: { logs: [], copies: [] },
    budgeted: [...launches, { ...launch, id: 'meanwhile', runner: 'b' }],
  };
  const turn = { role: 'executor', brief: {}, round: null };
  const move = holdLease({ job, journal: { launches }, turn }, 'implement');
  expect(move?.record().launches.at(-1).state).toBe(state);
});
