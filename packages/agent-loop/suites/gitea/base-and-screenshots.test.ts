import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { GATED, RENAME, USES_OLD } from '../../test/base/project.ts';
import { tasks, WILLING } from '../../test/run/project.ts';
import { server, signedIn } from './support/accounts.ts';
import { ISSUE, run } from './support/story.ts';
import { test } from './support/world.ts';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

test("a private repository's screenshot reaches the agent, by each address that Gitea writes", async ({
  createWorld,
}) => {
  const world = await createWorld();
  const { repo, forge, front } = world;
  await repo.createIssue(ISSUE);
  const body = new FormData();
  body.set('attachment', new Blob([PNG]), 'shot.png');
  const reply = await fetch(`${server.url}/api/v1/repos/${repo.name}/issues/1/assets`, {
    method: 'POST',
    headers: signedIn(),
    body,
  });
  const path = `attachments/${(await reply.json()).uuid}`;

  for (const address of [path, `/${path}`, `${front.url}/${path}`, `${front.url}/${repo.name}/${path}`])
    expect(await forge.attachment(address, 16), address).toEqual({ bytes: PNG, mediaType: 'image/png' });
  expect([await forge.attachment(path, 15), await forge.attachment(`${server.url}/${path}`, 16)]).toEqual([
    null,
    null,
  ]);

  await repo.comment(1, `It looks like this: ![image](/${path})`);
  const seen = [];
  function implement(turn) {
    seen.push(readFileSync(/^ {2}(\/.*\.png)$/m.exec(turn.prompt)[1]));
    return WILLING.implement(turn);
  }
  await run(world, await world.machine(), { implement });
  expect(seen).toEqual([PNG]);
});

test('a merge that fails the gates goes to the executor, and a clean one is made by code', async ({
  createWorld,
}) => {
  const world = await createWorld({ ...GATED, readsAs: 'operator' });
  const { repo } = world;
  const machine = await world.machine();
  await repo.createIssue(ISSUE);
  await run(world, machine, USES_OLD);
  await repo.push('main', RENAME);
  expect(await run(world, machine, USES_OLD)).toMatch(
    /not ready: the merge with main at \w+ fails the gates.*MERGE_READY #2/s,
  );

  await repo.protect('main', { mustBeUpToDate: true });
  await repo.push('main', { other: 'x\n' });
  const output = await run(world, machine, USES_OLD);
  expect(output).toContain('carried the approval over');
  expect(output).toMatch(/is behind.*MERGE_READY #2/s);
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  await repo.merge(2);
});
