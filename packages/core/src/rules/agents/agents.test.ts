import { expect, test } from 'vitest';
import { isAllowedLine } from './allowed-commands.ts';
import { readFailure } from './read-failure.ts';

const TIME = { now: 1_000_000, utcOffsetMinutes: 0 };

test.each([
  ["We're currently experiencing high demand, which may cause temporary errors.", { kind: 'outage' }],
  ['Selected model is at capacity. Please try a different model.', { kind: 'outage' }],
  ['API Error: Request timed out.', { kind: 'outage' }],
  ['Your workspace is out of credits.', { fix: expect.stringContaining('no credit') }],
  [
    'You hit your spend cap set by the owner of your workspace.',
    { fix: expect.stringContaining('no credit') },
  ],
  ['Your access token could not be refreshed. Please log out and sign in again.', { fix: 'sign in' }],
  ['AWS credentials expired or invalid', { fix: 'sign in' }],
  ['The request was throttled by the service', { kind: 'usage-limit', resetsAt: null }],
  ['Rate limit reached on tokens per min (TPM)', { kind: 'usage-limit', resetsAt: TIME.now + 60_000 }],
])("a provider's refusal is not the agent's failure: %s", (words, failure) => {
  expect(readFailure(words, TIME, 'sign in')).toMatchObject(failure);
});

test.each([
  ['npm test', true],
  ['  npm test -- --grep "a; b" 2>&1 && git diff --stat', true],
  ['sh -c "echo $HOME"', true],
  ['npm tests', false],
  ['npm test; touch x', false],
  ['npm test & touch x', false],
  ['npm test $(touch x)', false],
  ['npm test `touch x`', false],
  ['npm test > ~/.profile', false],
  ["npm test #'\ntouch x\n'", false],
  ['', false],
])('whether the allowed commands cover %j', (line, isAllowed) => {
  expect(isAllowedLine(line, ['npm test', 'git diff', 'sh -c "echo $HOME"'])).toBe(isAllowed);
});
