import { expect, test } from 'vitest';
import { type Attendance, Breaker } from './breaker.ts';

const FOUR: Attendance[] = ['failed', 'failed', 'failed', 'failed'];

test('an answer starts the count again, and an excused launch does not count', () => {
  const breaker = new Breaker();
  for (const attendance of [...FOUR, 'answered', ...FOUR, 'excused'] as const) breaker.note('qa', attendance);
  expect(() => breaker.note('qa', 'failed')).toThrow('the QA agent gave no usable result 5 times in a row');
});

test("one role's answers do not hide another's failures", () => {
  const breaker = new Breaker();
  for (const attendance of FOUR) breaker.note('reviewer', attendance);
  breaker.note('executor', 'answered');
  expect(() => breaker.note('reviewer', 'failed')).toThrow('the reviewer');
});
