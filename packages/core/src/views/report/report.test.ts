import { expect, test } from 'vitest';
import { sumUp } from './report.ts';

const at = (time) => Date.parse(`2026-03-${time}:00Z`);
const spend = (dollars) => ({ turns: 2, dollars, tokens: 0, isEstimate: false });
const job = (outcome, time, agent, rounds, timeToReadyMs, dollars) => ({
  outcome,
  at: new Date(at(time)).toISOString(),
  agent,
  rounds,
  timeToReadyMs,
  spend: spend(dollars),
});
const turn = (time, agent, dollars) => ({ at: at(time), agent, spend: spend(dollars) });

const jobs = [
  job('merged', '01T09:00', 'a', 9, 9000, 90),
  job('merged', '02T13:00', 'a', 1, 1000, 1),
  job('merged', '02T23:30', 'a', 3, 5000, 2),
  job('closed', '03T08:00', 'b', 2, 2000, 7),
  job('parked', '03T09:00', 'b', 2, null, 4),
];
const turns = [turn('01T08:00', 'a', 90), turn('02T13:00', 'a', 1), turn('03T07:00', 'c', 2)];
const period = { since: at('02T12:00'), now: at('03T12:00'), utcOffsetMinutes: 60 };

test('the figures leave out what came before the period, and the cost of a merge counts merged jobs only', () => {
  expect(sumUp(jobs, turns, period).total).toEqual({
    merged: 2,
    closed: 1,
    parked: 1,
    rounds: 2,
    timeToReadyMs: 2000,
    costOfMerge: spend(1.5),
    spend: spend(3),
  });
});

test("days are the machine's, and an agent that only reviewed has its spend", () => {
  const { days, agents } = sumUp(jobs, turns, period);
  expect(days.map(({ day, merged, spend }) => [day, merged, spend.dollars])).toEqual([
    ['2026-03-02', 1, 1],
    ['2026-03-03', 1, 2],
  ]);
  expect(agents.map(({ agent, merged, closed, spend }) => [agent, merged, closed, spend.dollars])).toEqual([
    ['a', 2, 0, 1],
    ['b', 0, 1, 0],
    ['c', 0, 0, 2],
  ]);
});

test('a period without work has no averages', () => {
  expect(sumUp([], [], period).total).toMatchObject({ rounds: null, timeToReadyMs: null, costOfMerge: null });
});
