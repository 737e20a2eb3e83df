// What the sandbox adds to a launch: its mounts, the proxy and the relay.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runContained } from '../../runtime/src/contain/run-contained.ts';
import { type Sandbox, sandboxOf } from '../../runtime/src/contain/sandbox.ts';
import { judge, median, timed } from './measure.ts';

const LAUNCHES = 21;
const TARGET_MS = 150;

const cwd = mkdtempSync(join(tmpdir(), 'agent-loop-bench-'));
const env = { PATH: process.env.PATH, HOME: process.env.HOME };
const reporter = { report: console.log };
const sandbox = sandboxOf({ config: { contain: true }, home: join(cwd, 'state'), env, reporter });

async function launch(inside: Sandbox | null): Promise<void> {
  const { exitCode, output } = await runContained(inside, { shell: 'true', cwd, env, timeoutMs: 60_000 });
  if (exitCode !== 0) throw new Error(output);
}

const times = { contained: [] as number[], plain: [] as number[] };
for (let count = 0; count < LAUNCHES; count++) {
  times.contained.push(await timed(() => launch(sandbox)));
  times.plain.push(await timed(() => launch(null)));
}
rmSync(cwd, { recursive: true });
const added = median(times.contained) - median(times.plain);
judge(`containment adds ${added.toFixed(0)} ms to a launch (target ${TARGET_MS})`, added < TARGET_MS);
