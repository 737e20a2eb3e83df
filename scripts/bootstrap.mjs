// Lets `npm start` and `npm test` work on a machine that has only Node, npm and git.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1' };

function run(command, args) {
  const { status } = spawnSync(command, args, { cwd: root, env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// `npm exec` puts a real pnpm on PATH, which turbo needs and corepack does not give.
function pnpm(...args) {
  run('npm', [
    'exec',
    '--yes',
    '--global=false',
    '--package',
    manifest.packageManager,
    '--',
    'pnpm',
    ...args,
  ]);
}

function build() {
  pnpm('install', '--frozen-lockfile');
  pnpm('exec', 'turbo', 'run', 'build');
}

const [task, ...rest] = process.argv.slice(2);
const tasks = {
  build,
  bench() {
    build();
    run(process.execPath, ['packages/agent-loop/bench/run.mjs', ...rest]);
  },
  pnpm: () => pnpm(...rest),
  start() {
    build();
    run(process.execPath, [manifest.bin['agent-loop'], 'demo', ...rest]);
  },
  test() {
    build();
    pnpm('run', 'lint');
    pnpm('run', 'typecheck');
    pnpm('run', 'test:all', ...rest);
  },
};
tasks[task]();
