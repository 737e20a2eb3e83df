// Builds the command twice, as it ships and with the board cut out, and starts the two by turns.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import { build } from 'tsup';
import { command } from '../../../scripts/tsup-presets.ts';
import { median } from './measure.ts';

const PAIRS = 40;
const PRINT_CPU_TIME =
  "process.on('exit', () => console.error(process.cpuUsage().user + process.cpuUsage().system))";

const withoutBoard: Plugin = {
  name: 'without-board',
  setup: ({ onLoad }) =>
    onLoad({ filter: /cli\/src\/(commands\/(board|report)|demo\/board-demo)\.ts$/ }, () => ({
      contents:
        'export const addBoard = () => {}, addReport = addBoard, addPageFlags = (c) => c, boardDemo = {};',
    })),
};

/** The median ratio of their CPU times, which a busy machine hardly changes, and the median time of the whole one. */
export async function startWithAndWithoutBoard(): Promise<{ ratio: number; ms: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'agent-loop-bench-'));
  try {
    const whole = await buildInto(join(folder, 'whole'), []);
    const cut = await buildInto(join(folder, 'cut'), [withoutBoard]);
    const pairs = Array.from({ length: PAIRS }, () => ({ whole: cpuMs(whole), cut: cpuMs(cut) }));
    return {
      ratio: median(pairs.map((pair) => pair.whole / pair.cut)),
      ms: median(pairs.map((pair) => pair.whole)),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Resolves to the script that starts it. */
async function buildInto(outDir: string, esbuildPlugins: Plugin[]): Promise<string> {
  const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
  const entry = { main: at('../src/bin.ts'), load: at('../../../scripts/load.ts') };
  await build({
    ...command()[0],
    config: false,
    entry,
    outDir,
    esbuildPlugins,
    outExtension: () => ({ js: '.cjs' }),
    onSuccess: undefined,
  });
  const start = `require(${JSON.stringify(join(outDir, 'load.cjs'))})`;
  run(`process.on('exit', ${start}.saveCompiled)`, ['--help']);
  return start;
}

function cpuMs(start: string): number {
  return Number(run(`${PRINT_CPU_TIME}; ${start}`, ['status', '--help'])) / 1000;
}

function run(script: string, args: string[]): string {
  const options = { env: { PATH: process.env.PATH }, cwd: tmpdir(), encoding: 'utf8' } as const;
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--eval', script, '--', 'agent-loop', ...args],
    options,
  );
  if (status !== 0) throw new Error(stderr);
  return stderr;
}
