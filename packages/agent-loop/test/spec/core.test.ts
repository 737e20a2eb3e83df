import { coreStage, parseScenarios, play, runsOf, type Scenario } from '@agent-loop/testkit/internal';
import { describe, expect, test } from 'vitest';
import { nameOf, readBesideScenarios, readScenarios } from './spec-files.ts';

async function playOnCore(scenario: Scenario): Promise<void> {
  for (const steps of runsOf(scenario)) await play(scenario.file, steps, coreStage(readBesideScenarios));
}

describe('the scenarios, against the pure core', () => {
  for (const scenario of readScenarios().filter(({ needsProcess }) => !needsProcess)) {
    test(nameOf(scenario), () => playOnCore(scenario));
  }
});

test.each([
  ['a wrong verdict', 'ready', /x.txt:3: the verdict is not-ready reviewer/],
  ['a reason too few', 'not-ready reviewer not-approved', /x.txt:3: the verdict/],
  ['a wrong line', '$ pr-watch\n| REVIEW:2', /REVIEW:1/],
  ['a line that is not expected', '$ pr-watch', /REVIEW:1/],
  ['a wrong exit code', '$ pr-watch\n| REVIEW:1\nexit 2', /exit code is 0/],
  [
    'a pair whose two runs are alike',
    '+ wait 1s\npair reviewer ci-not-started not-approved',
    /the ready run/,
  ],
  ['a misspelt option', 'comment hello az=stranger\nready', /does not take az/],
  ['an unknown name', 'comment "{B}"\nready', /B is missing/],
  ['no expectation', 'wait 1s', /expects nothing/],
])('a scenario fails for %s', async (_, steps, message) => {
  const played = async () => playOnCore(parseScenarios(`== Title [READY-1]\npull A\n${steps}`, 'x.txt')[0]);
  await expect(played()).rejects.toThrow(message);
});
