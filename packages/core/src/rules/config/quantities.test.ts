import { expect, it } from 'vitest';
import { describeBudget, describeDuration, parseBudget, parseDuration } from './quantities.ts';

it.each([
  ['90s', '90s'],
  [' 5 Minutes', '5m'],
  ['1h30m', '90m'],
  ['1.5 hrs', '90m'],
  ['1d', '24h'],
  ['0.25s', '250ms'],
])('reads the duration %j as %s', (typed, described) => {
  expect(describeDuration(parseDuration(typed) ?? Number.NaN)).toBe(described);
});

it.each(['', '5', '-5m', '5 months', '1,5h', '5m later'])('refuses the duration %j', (typed) => {
  expect(parseDuration(typed)).toBeNull();
});

it.each([
  ['$5', '$5'],
  ['5 USD', '$5'],
  ['$1,000.50', '$1000.50'],
  ['2M tokens', '2M tokens'],
  ['1.1m tokens', '1.1M tokens'],
  ['500,000 tokens', '500k tokens'],
  ['1 turn', '1 turn'],
])('reads the budget %j as %s', (typed, described) => {
  const budget = parseBudget(typed);
  expect(budget && describeBudget(budget)).toBe(described);
});

it.each(['5', '2M', '$1,5', '$1.000', '0 turns', '1.5 turns', '$5 tokens', '€5'])(
  'refuses the budget %j',
  (typed) => {
    expect(parseBudget(typed)).toBeNull();
  },
);
