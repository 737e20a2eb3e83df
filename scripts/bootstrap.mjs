// Lets `npm start` and `npm test` work on a machine that has only Node, npm and git.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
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
    once(spawn(`${root}node_modules/${tool}`, args, { cwd: root, env, stdio: 'inherit' }), 'close'),
  );
  if ((await Promise.all(endings)).some(([status]) => status !== 0)) process.exit(1);
}

const LINT = ['.bin/biome', 'check', '.'];
// Two packages bring a `tsc`. TypeScript 7 checks in seconds, and the build needs the API of 6.
const TYPES = ['typescript-native/bin/tsc'];
const PAGE_TYPES = [...TYPES, '--project', 'packages/board/src/page'];
// A test that waits for a process or a poll leaves its core to another.
const BUSY_WORKERS = 2 * availableParallelism();

function tests(set, workers) {
  const config = `--config=scripts/vitest.${set}.config.ts`;
  // Loading our sources anew for each file would take longer than most files' tests do.
  return ['.bin/vitest', 'run', '--no-isolate', config, `--maxWorkers=${workers}`];
}

function install() {
  const [wanted, installed] = [`${root}pnpm-lock.yaml`, `${root}node_modules/.installed-lock.yaml`];
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(wanted))) return;
  pnpm('install', '--frozen-lockfile', '--config.confirmModulesPurge=false');
  copyFileSync(wanted, installed);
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
    install();
    await together(LINT, TYPES, PAGE_TYPES, [...tests('quick', availableParallelism()), ...rest]);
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
    buildCommand();
    await together(LINT, TYPES, PAGE_TYPES);
    await together([...tests('main', BUSY_WORKERS), ...rest]);
  },
  async 'test-long'() {
    // These also import core as its users do. The install suite builds and tries the other libraries.
    build('--filter=agent-loop', '--filter=@agent-loop/core');
    await together([...tests('long', BUSY_WORKERS), ...rest]);
  },
};
await tasks[task]();
