import { createEngine } from '@agent-loop/core/internal';
import { MemoryStore, VirtualClock } from '@agent-loop/testkit/internal';
import { expect, test } from 'vitest';
import * as z from 'zod';

test('no decision rests on a read during which the machine slept', async () => {
  const clock = new VirtualClock();
  const answers = ['ready', 'no longer ready'];
  const loop = {
    key: ['sleeper'],
    format: { version: 1, schema: z.null() },
    blank: null,
    async read() {
      if (answers.length === 2) clock.suspend(3_600_000);
      return answers.shift();
    },
    decide: (text) => ({ kind: 'end', exitCode: 0, text }),
  };
  const engine = createEngine(loop, { clock, store: new MemoryStore() });
  expect(await engine.advance()).toMatchObject({ text: 'no longer ready' });
});
