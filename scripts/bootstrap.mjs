// Lets `npm start` and `npm test` work on a machine that has only Node, npm and git.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { replaceTemporaryLink } from './git-install.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
// An `npm install -g` that builds us hands its own settings down.
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', npm_config_global: 'false' };

function run(command, args) {
  const { status } = spawnSync(command, args, { cwd: root, env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// `npm exec` puts a real pnpm on PATH, which turbo needs and corepack does not give.
function pnpm(...args) {
  run('npm', ['exec', '--yes', '--package', manifest.packageManager, '--', 'pnpm', ...args]);
}

/** Runs our own tools side by side, and ends if any fails. */
async function together(...commands) {
  const endings = commands.map(([tool, ...args]) =>
    once(spawn(`${root}node_modules/.bin/${tool}`, args, { cwd: root, env, stdio: 'inherit' }), 'close'),
  );
  if ((await Promise.all(endings)).some(([status]) => status !== 0)) process.exit(1);
}

const LINT = ['biome', 'check', '.'];
const TYPES = ['tsc', '--incremental', '--tsBuildInfoFile', 'node_modules/.cache/types.tsbuildinfo'];
const PAGE_TYPES = [
  'tsc',
  '--project',
  'packages/board/src/page',
  '--incremental',
  '--tsBuildInfoFile',
  'node_modules/.cache/page.tsbuildinfo',
];
// Loading our sources anew for each file would take longer than most files' tests do.
const TESTS = ['vitest', 'run', '--no-isolate'];

function install() {
  pnpm('install', '--frozen-lockfile', '--config.confirmModulesPurge=false');
}

function build(...turboOptions) {
  install();
  pnpm('exec', 'turbo', 'run', 'build', '--concurrency=100%', ...turboOptions);
}

function buildCommand() {
  build('--filter=agent-loop');
}

const [task, ...rest] = process.argv.slice(2);
const tasks = {
  build,
  bench() {
    buildCommand();
    run(process.execPath, ['packages/agent-loop/bench/run.mjs', ...rest]);
  },
  async check() {
    if (!existsSync(`${root}node_modules/.bin/vitest`)) install();
    await together(LINT, TYPES, PAGE_TYPES, [
      ...TESTS,
      '--config=scripts/vitest.quick.config.ts',
      '--maxWorkers=1',
      ...rest,
    ]);
  },
  contract() {
    buildCommand();
    pnpm(
      'exec',
      'vitest',
      'run',
      '--config',
      'packages/agent-loop/suites/scenarios/contract.config.ts',
      ...rest,
    );
  },
  pnpm: () => pnpm(...rest),
  // npm runs this to install from a git URL. pnpm runs it too, from inside the build.
  prepare() {
    if (process.env.npm_config_user_agent?.startsWith('pnpm')) return;
    buildCommand();
    replaceTemporaryLink(root, manifest.name);
  },
  simulate() {
    install();
    const fromSource = ['--conditions=@agent-loop/source', '--import=tsx'];
    run(process.execPath, [...fromSource, 'packages/agent-loop/simulation/main.ts', ...rest]);
  },
  start() {
    buildCommand();
    run(process.execPath, [manifest.bin['agent-loop'], 'demo', ...rest]);
  },
  tarballs() {
    const folder = rest[0] ? resolve(process.env.INIT_CWD ?? '', rest[0]) : `${root}tarballs`;
    if (!rest[0]) rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    // Restoring from the cache would keep the files of an older build beside the new ones.
    build('--force');
    pnpm('--filter=./packages/*', '--filter=./adapters/*', 'pack', '--pack-destination', folder);
    console.log(`The tarballs are in ${folder}`);
  },
  async test() {
    // The tests run the command and import core as its users do. The install suite builds and tries the rest.
    build('--filter=agent-loop', '--filter=@agent-loop/core');
    await together(LINT, TYPES, PAGE_TYPES);
    // A test that waits for a process or a poll leaves its core to another.
    await together([...TESTS, `--maxWorkers=${2 * availableParallelism()}`, ...rest]);
  },
};
await tasks[task]();
