// Records the fixtures of a release, from a built checkout of it:
// node --conditions=@agent-loop/source --import=tsx packages/agent-loop/test/released/record.ts CHECKOUT VERSION
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { recordHome } from './home.ts';
import { fixture, saveRecording } from './recordings.ts';
import { Stage } from './stage.ts';
import { play, STORIES } from './stories.ts';

const [checkout, release] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'agent-loop-release-'));
const outfile = join(folder, 'core.cjs');
await build({
  entryPoints: [resolve(checkout, 'packages/core/src/internal.ts')],
  outfile,
  bundle: true,
  platform: 'node',
});
const core = createRequire(import.meta.url)(outfile);
rmSync(folder, { recursive: true });

mkdirSync(fixture('', release), { recursive: true });
for (const [name, story] of Object.entries(STORIES)) {
  const stage = new Stage(story);
  await play(core, stage);
  if (!story.hasEnded(stage)) throw new Error(`${name} did not reach its end`);
  saveRecording(fixture(`${name}.jsonl`, release), JSON.parse(JSON.stringify(stage.events)));
}
const home = await recordHome(resolve(checkout, 'packages/agent-loop/bin/agent-loop.cjs'));
writeFileSync(fixture('home.json', release), `${JSON.stringify(home, null, 1)}\n`);
