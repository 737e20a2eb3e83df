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

/** Does one step on the machine, which takes `ms`, and ends with the snapshot that it then has. */
async function snapshotAfter(type, ms, whileCompleting = (_clock) => {}) {
  const clock = new VirtualClock();
  let reads = 0;
  const loop = {
    key: ['stepper'],
    format: { version: 1, schema: z.boolean() },
    blank: false,
    read: async () => `read ${++reads}`,
    stillServes: () => true,
    async complete(_ports, text) {
      whileCompleting(clock);
      return `${text}, completed`;
    },
    decide: (text, isDone) =>
      isDone
        ? { kind: 'end', exitCode: 0, text }
        : { kind: 'act', effects: [{ type, request: {} }], record: () => true },
  };
  async function step() {
    clock.advance(ms);
    return { passed: true };
  }
  const workspace = { [type]: step };
  return (await createEngine(loop, { clock, store: new MemoryStore(), workspace }).advance()).text;
}

test.each([
  ['prepare', 249, 'read 1, completed'],
  ['commit', 249, 'read 1, completed'],
  ['commit', 250, 'read 2'],
  ['install', 0, 'read 2'],
  ['push', 0, 'read 2'],
])('after %s takes %i ms, what others will see rests on "%s"', async (type, ms, wanted) => {
  expect(await snapshotAfter(type, ms)).toBe(wanted);
});

test('a snapshot is read again if the machine slept while it was completed', async () => {
  expect(await snapshotAfter('prepare', 0, (clock) => clock.suspend(3_600_000))).toBe('read 2');
});
