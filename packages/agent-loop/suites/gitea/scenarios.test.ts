// Every scenario of the specification that Gitea can stage.
import { play, runsOf, type Scenario } from '@agent-loop/testkit/internal';
import { nameOf, readScenarios } from '../../test/spec/spec-files.ts';
import { sampled } from '../../test/support/sample.ts';
import { giteaStage } from './support/scenario-stage.ts';
import { test } from './support/world.ts';

/** What a scenario may ask for that Gitea has not got. */
const LACKING: [string, RegExp][] = [
  ['apps', /\[bot\]| app=/],
  ['jobs that the forge starts by itself, or that wait for approval', /event=dynamic|action_required/],
  ['sub-issues', /sub-issues=/],
  ['rule that threads be resolved', /resolve-threads=/],
  ['way to hold back a head or a check for conflicts', /^hide (pushes|mergeability)/m],
  ["way to review one's own pull request", /^review (APPROVED|CHANGES_REQUESTED)(?!.* as=)/m],
];

function lackFor({ steps }: Scenario): string | undefined {
  const text = steps.map(({ verb, words }) => [verb, ...words].join(' ').replaceAll('\n', ' ')).join('\n');
  return LACKING.find(([, pattern]) => pattern.test(text))?.[0];
}

for (const scenario of sampled(readScenarios())) {
  const lack = lackFor(scenario);
  test(`${scenario.file} ${nameOf(scenario)}`, async ({ createWorld, skip }) => {
    skip(lack !== undefined, `Gitea has no ${lack}`);
    for (const steps of runsOf(scenario)) {
      await play(scenario.file, steps, await giteaStage(createWorld, scenario.needsProcess));
    }
  });
}
