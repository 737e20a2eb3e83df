import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, IMPLEMENTED } from '../run/project.ts';
import { until } from '../support/until.ts';

test("watch shows a turn from its start and follows it into the gates, which get no model's key, and log keeps it", async () => {
  const world = await createProject({
    config: { 'quality-gates': 'sh gate.sh' },
    files: { 'gate.sh': 'echo "the gate has key:$ANTHROPIC_API_KEY."' },
  });
  world.env.ANTHROPIC_API_KEY = 'dummy-model-key';
  expect((await world.cli(['watch'])).stdout).toContain('No turn is running');
  const go = join(world.root, 'go');
  const agent = world.addProgram(
    'agent',
    `echo "MERGE_READY early, with $ANTHROPIC_API_KEY"; touch '${go}.soon'; until [ -f '${go}' ]; do sleep 0.1; done
echo late; echo hello > greet.txt; echo '${JSON.stringify(IMPLEMENTED)}' > "$AGENT_LOOP_RESULT"`,
  );
  const runner = world.spawnCli(['run', '--interval', '0.2', '--role', 'executor', '--agent-command', agent]);
  await until(() => existsSync(`${go}.soon`));

  const watcher = world.spawnCli(['watch', '1']);
  await until(() => watcher.stdout.includes('early'));
  writeFileSync(go, '');
  const { stdout, exitCode } = await watcher.done;
  const story =
    /\| MERGE_READY early, with \[masked\]\n.*\| late\n.*handed in.*\n.*gate \$ sh gate.sh\n.*\| the gate has key:\.\n.*the gate passed/;
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(story)]);
  expect(stdout).toMatch(/^executor: implement #1, by agent-command/);
  await runner.kill();
  expect((await world.cli(['log', '1'])).stdout).toMatch(story);
});
