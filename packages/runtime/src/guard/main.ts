// The entry of `agent-loop guard`, bundled as CommonJS on its own. It uses file descriptors, because streams
// are slow to load.
import { readFileSync, writeSync } from 'node:fs';
import { REFUSED, refusalOf } from './refusal.ts';

const refusal = refusalOf(() => readFileSync(0, 'utf8'), process.cwd(), process.env);
if (refusal !== null) {
  writeSync(2, `${refusal}\n`);
  process.exitCode = REFUSED;
}
