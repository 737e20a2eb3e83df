import type { Files } from '../server/git/write-commits.ts';
import type { StandInRepo } from '../server/stand-in-repo.ts';
import type { StandIn } from '../server/start-stand-in.ts';
import { DEMO_ISSUES, issueBody } from './issues.ts';

const NAME = 'operator/split-bill';
export const DEMO_TEST_COMMAND = 'node --test';

const FILES: Files = {
  'README.md': '# split-bill\n\nSplits a restaurant bill among friends. Run the tests with `node --test`.\n',
  'package.json': `{
  "name": "split-bill",
  "private": true,
  "type": "module",
  "scripts": { "test": "${DEMO_TEST_COMMAND}" }
}
`,
  'AGENTS.md': `# split-bill

Plain ES modules with no dependencies. Money is counted in whole cents. Each module in \`src/\` has its
tests in \`test/\`, and \`${DEMO_TEST_COMMAND}\` runs them.

## Agent loop

repo: ${NAME}
quality-gates: ${DEMO_TEST_COMMAND}
required-checks: test
ci-grace: 1s
`,
  '.github/workflows/ci.yml': `name: CI
on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: ${DEMO_TEST_COMMAND}
`,
  'src/tip.js': `export function addTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}
`,
  'test/tip.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { addTip } from '../src/tip.js';

test('rounds the tip to a whole cent', () => {
  assert.equal(addTip(999, 15), 1149);
});
`,
};

/** A small real project with its open issues. CI is not started. */
export function createDemoProject(standIn: StandIn): StandInRepo {
  const repo = standIn.createRepo({ name: NAME, files: FILES });
  for (const issue of DEMO_ISSUES) repo.createIssue({ title: issue.title, body: issueBody(issue) });
  return repo;
}
