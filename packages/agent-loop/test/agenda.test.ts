import { setImmediate } from 'node:timers/promises';
import { configOf, IssueAgenda, OutsideCallError, parseConfig } from '@agent-loop/core/internal';
import { MemoryRepo, MemoryStore, VirtualClock } from '@agent-loop/testkit/internal';
import { expect, test } from 'vitest';

test.each([
  ['the queue', 'recentlyClosedPulls', 'closedIssuesLabelled'],
  ['the overview', 'closedIssuesLabelled', 'recentlyClosedPulls'],
])('a tick in which %s cannot be read leaves no other reading under way', async (_, failing, slow) => {
  const clock = new VirtualClock();
  const events = [];
  const forge = {
    ...new MemoryRepo(clock).forge(),
    [failing]: () => Promise.reject(new OutsideCallError('502', 'transient')),
    async [slow]() {
      await setImmediate();
      events.push('answered');
      return [];
    },
  };
  const agenda = new IssueAgenda(
    { forge, clock, store: new MemoryStore(), reporter: { report() {} } },
    {
      repo: 'acme/widgets',
      runner: { id: 'a', clone: 'a' },
      config: configOf(parseConfig('## Agent loop\n')),
      scope: {},
      intervalMs: 2000,
    },
  );
  await agenda.due().catch(({ message }) => events.push(message));
  expect(events).toEqual(['answered', '502']);
});
