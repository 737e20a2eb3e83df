import { FORGE_CONTRACT, MemoryRepo, VirtualClock } from '@agent-loop/testkit/internal';
import { describe, expect, test } from 'vitest';
import { connectToStandIn } from './connect.ts';

function inMemory() {
  const clock = new VirtualClock();
  const people = new MemoryRepo(clock);
  return { forge: people.forge(), people, advance: (ms) => clock.advance(ms) };
}

async function onGitHub() {
  const { forge, repo, standIn } = await connectToStandIn();
  return { forge, people: repo, advance: (ms) => standIn.clock.advance(ms) };
}

describe.each([
  ['the forge in memory', inMemory],
  ['the GitHub port, against the stand-in', onGitHub],
])('%s', (_, open) => {
  test.each(Object.entries(FORGE_CONTRACT))('%s', async (_, check) => check(await open()));
});

test('the contract fails a port that posts twice', async () => {
  const subject = inMemory();
  subject.forge.apply = async ({ number, body }) => ({
    kind: 'done',
    id: subject.people.comment(number, body),
  });
  const check = FORGE_CONTRACT['a marked post is stored once, whoever else copies its marker'];
  await expect(check(subject)).rejects.toThrow('deep-equal');
});
