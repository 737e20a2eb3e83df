import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startStandIn } from '@agent-loop/stand-in';
import { play, runsOf, VirtualClock } from '@agent-loop/testkit/internal';
import { afterAll, test } from 'vitest';
import { nameOf, readScenarios } from '../../test/spec/spec-files.ts';
import { linkTools } from '../../test/support/tools.ts';
import { cliStage } from './cli-stage.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'agent-loop-scenarios-')));
linkTools(join(root, 'tools'));

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

for (const scenario of readScenarios()) {
  test.concurrent(nameOf(scenario), async ({ onTestFinished }) => {
    const standIn = await startStandIn({ rateLimit: 1e9 });
    onTestFinished(() => standIn.close());
    // The forge's clock moves only with the steps, so a slow machine changes no time. It starts long ago, so
    // that the command never takes its own clock for the forge's.
    const time = new VirtualClock(Date.UTC(2020, 0, 6, 9));
    Object.assign(standIn.clock, { now: () => time.now(), advance: (ms) => time.advance(ms) });
    for (const steps of runsOf(scenario)) {
      const stage = cliStage(standIn, root);
      await play(scenario.file, steps, stage).finally(stage.close);
    }
  });
}
