import {
  approvalPost,
  DEFAULT_CONFIG as config,
  findApprovable,
  previewIssues,
} from '@agent-loop/core/internal';
import { MemoryRepo, MemoryStore, VirtualClock } from '@agent-loop/testkit/internal';
import { expect, test } from 'vitest';

test('an approval in the second of the last look is found, on a forge that counts no comments', async () => {
  const repo = new MemoryRepo(new VirtualClock());
  const ports = { forge: repo.forge(), store: new MemoryStore() };
  const options = { repo: 'operator/widgets', runner: { id: 'a', clone: 'a' }, config, scope: {} };
  const startable = async () =>
    (await previewIssues(ports, options)).queue.startable.map(({ number }) => number);
  repo.createIssue({ title: 'Work', as: 'outsider' });
  expect(await startable()).toEqual([]);

  const issue = await ports.forge.issue(1);
  expect(issue.issue.commentCount).toBeUndefined();
  repo.comment(1, approvalPost(findApprovable({ issue, snapshot: null, config }), 0));
  expect(await startable()).toEqual([1]);
});
