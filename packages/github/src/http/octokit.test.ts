import { wholeResponse } from '@agent-loop/rest';
import { expect, test } from 'vitest';
import { createOctokit } from './octokit.ts';

test.each([
  ['https://git.example.invalid/api/v3', 10],
  ['http://127.0.0.1:9', 11],
])('of eleven reads from %s, %i are let through at once', async (apiUrl, expected) => {
  let open = 0;
  let most = 0;
  let release = () => {};
  const enough = new Promise((resolve) => {
    release = resolve;
  });
  // This stands in for the network, so nothing is sent.
  const octokit = createOctokit({ token: 'a', apiUrl }, async (url) => {
    most = Math.max(most, ++open);
    if (open === expected) setTimeout(release, 50);
    await enough;
    open--;
    return wholeResponse({ url, status: 200, headers: new Map(), body: Buffer.from('{}') });
  });
  await Promise.all(Array.from({ length: 11 }, () => octokit.rest.meta.get()));
  expect(most).toBe(expected);
});
