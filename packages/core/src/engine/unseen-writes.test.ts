import { expect, test } from 'vitest';
import * as z from 'zod';
import { createEngine } from './engine.ts';
import { act } from './loop.ts';

test('a write that never shows is tried three times, and is then the trouble of its item', async () => {
  const writes = [];
  let now = 0;
  let stored = null;
  const ports = {
    forge: { apply: async () => writes.push(now) },
    clock: { now: () => now },
    leakScanner: { scan: async () => [] },
    store: {
      read: async () => stored,
      async write(_key, _format, value) {
        stored = value;
      },
    },
  };
  const loop = {
    key: ['test'],
    format: { version: 1, schema: z.string() },
    blank: '',
    read: async () => null,
    decide: (_, problem) =>
      problem ? { kind: 'end', text: problem } : act([{ type: 'comment', number: 1, body: 'Hello' }], ''),
    refused: (_, problem) => problem,
  };
  let halt = null;
  for (; halt?.kind !== 'end' && now < 60_000; now += 100) halt = await createEngine(loop, ports).advance();
  expect([writes, halt.text]).toEqual([[0, 1000, 5000], expect.stringContaining('never showed')]);
});
