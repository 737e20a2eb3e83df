import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { proposeChecks, readWorkflows } from './project-ci.ts';
import { asksForSignOff } from './sign-off.ts';

function project(files) {
  const root = mkdtempSync(join(tmpdir(), 'proposals-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** `heads` holds what passed on each merged pull request, as `workflow/name`. */
async function checksFor(on, jobs = '{test: {}}', heads = [['CI/test']]) {
  const root = project({ '.github/workflows/ci.yml': `name: CI\non: ${on}\njobs: ${jobs}` });
  const forge = {
    recentlyClosedPulls: async () => heads.map((_, head) => ({ state: 'merged', head })),
    checks: async (head) =>
      heads[head].map((text, id) => {
        const [workflow, name] = text.split('/');
        return { id, app: '', workflow, name, state: 'passed' };
      }),
  };
  return proposeChecks(await readWorkflows(root), forge, 'main');
}

test.each([
  'pull_request',
  '[push]',
  '{push: {branches: [main]}, pull_request: {branches: main, types: [opened, synchronize]}}',
  '{push: {branches: ["**"]}}',
])('a job on %s is proposed for required-checks', async (on) =>
  expect(await checksFor(on)).toEqual(['test']),
);

test.each([
  '{push: {branches: [main]}}',
  '{push: {tags: [v1]}}',
  '{pull_request: {paths: [src/**]}}',
  '{pull_request: {paths-ignore: [docs/**]}}',
  '{pull_request: {branches: [release]}}',
  '{pull_request: {types: [labeled]}}',
  'workflow_dispatch',
])('a job that runs only on %s is not proposed', async (on) => expect(await checksFor(on)).toEqual([]));

test('a job with a condition, or that needs one, is not proposed', async () => {
  const jobs = '{ship: {needs: [e2e]}, e2e: {if: x}, pack: {needs: test}, test: {}}';
  expect(await checksFor('pull_request', jobs)).toEqual(['pack', 'test']);
});

test('other checks are proposed only if each recently merged pull request had them', async () => {
  const always = ['CI/test (20)', 'CI/docs', '/outside', '/CodeRabbit'];
  const jobs = '{test: {strategy: {}}, docs: {if: x}}';
  expect(await checksFor('pull_request', jobs, [[...always, '/preview'], always])).toEqual([
    'test (20)',
    'outside',
  ]);
});

test.each([
  [{ 'CONTRIBUTING.md': 'Each commit needs a `Signed-off-by` line.' }, true],
  [{ '.github/CONTRIBUTING.md': '\uFEFFUse git commit -s\r\n' }, true],
  [{ '.github/dco.yml': '' }, true],
  [{ '.github/workflows/a.yml': 'on: pull_request\njobs: {dco-check: {}}' }, true],
  [{ 'CONTRIBUTING.md': 'We do not require a DCO. A maintainer signs off each release.' }, false],
  [{}, false],
])('sign-off is proposed for %j: %s', async (files, isAsked) => {
  const root = project(files);
  expect(await asksForSignOff(root, await readWorkflows(root))).toBe(isAsked);
});
