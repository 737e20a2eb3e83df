import { expect, test } from 'vitest';
import { startLines } from './start-lines.ts';

test.each([
  ['opus', null, 'claude-opus-4-5', undefined, 0],
  ['Gemini-2.5-Pro', 'high', 'gemini-2.5-pro', 'HIGH', 0],
  ['gpt-5', null, 'gpt-50', undefined, 1],
  ['opus', 'high', 'opus', 'low', 1],
  ['opus', 'high', undefined, undefined, 2],
])('models has %s/%s, the agent %s/%s: %i warnings', (wanted, wantedEffort, model, effort, count) => {
  const lines = startLines({ role: 'qa', model, effort }, { qa: { model: wanted, effort: wantedEffort } });
  expect(lines.filter((line) => line.startsWith('⚠'))).toHaveLength(count);
});
