import { expect, it } from 'vitest';
import { decideSession, NO_SESSION, sessionLine, sessionRecordSchema } from './session.ts';

/** Each step is `action id`, ten seconds after the last. */
function play(steps: string[]) {
  let record = NO_SESSION;
  const lines = steps.map((step, index) => {
    const [action, id] = step.split(' ');
    const decision = decideSession(record, { action, id }, index * 10_000);
    record = decision.record;
    return sessionLine(decision.answer);
  });
  return { lines, record };
}

it('answers as protocol 0.2 does', () => {
  const script = [
    ['beat a', 'MINE'],
    ['start a', 'MINE'],
    ['beat a', 'MINE'],
    ['beat c', 'SUPERSEDED a'],
    ['start b', 'TOOK_OVER a 20'],
    ['release a', 'NOT_OWNER'],
    ['release b', 'RELEASED'],
    ['beat a', 'SUPERSEDED none'],
    ['start a', 'NEW'],
  ];
  const { lines, record } = play(script.map(([step]) => step));
  expect(lines).toEqual(script.map(([, line]) => line));
  expect(record.superseded).toEqual(['c']);
});

it('keeps the newest twenty superseded sessions', () => {
  const ids = Array.from({ length: 25 }, (_, index) => `s${index}`);
  expect(play(ids.map((id) => `start ${id}`)).record.superseded).toEqual(ids.slice(4, 24));
});

it('reads a time that was written as text', () => {
  const record = sessionRecordSchema.parse({ owner: { id: 'a', at: '1970-01-01T00:00:01.000Z' } });
  expect(record.owner).toEqual({ id: 'a', at: 1000 });
});
