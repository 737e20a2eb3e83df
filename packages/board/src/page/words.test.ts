import { expect, test } from 'vitest';
import { offeredReplies } from './words.ts';

test.each([
  ['red or blue', ['red', 'blue']],
  ['red, green, or blue.', ['red', 'green', 'blue']],
  ['yes, and log it or no', ['yes, and log it', 'no']],
  ['"keep it or drop it" or `ask later`', ['keep it or drop it', 'ask later']],
  ['yes / no', ['yes', 'no']],
  ['the name of the table', []],
  ['', []],
])('the replies offered by %j', (line, replies) => {
  expect(offeredReplies(line)).toEqual(replies);
});
