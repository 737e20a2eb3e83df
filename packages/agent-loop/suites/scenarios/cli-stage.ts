import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Fault, StandIn } from '@agent-loop/stand-in';
import { FIRST_FILES, type Hideable, type Stage } from '@agent-loop/testkit/internal';
import { SCENARIO_FOLDER } from '../../test/spec/spec-files.ts';
import type { CliProcess } from '../../test/support/cli-process.ts';
import { createMachine, type Machine } from '../../test/support/machine.ts';
import { until } from '../../test/support/until.ts';

const REFUSALS: Record<Hideable, Fault> = {
  checks: { path: /\/commits\/\w+\/status/, status: 403 },
  arrivals: { path: '/activity', status: 404 },
  block: { path: '/contents/AGENTS.md', status: 403 },
  everything: { status: 503 },
  credentials: { status: 401 },
};
const LOCAL_COMMANDS = ['session', 'pull', 'greploop'];

let repos = 0;

/** The built command, in a clone of a new repository of the stand-in. `root` has a folder `tools`. */
export function cliStage(standIn: StandIn, root: string): Stage & { close(): Promise<void> } {
  const repo = standIn.createRepo({ name: `operator/widgets-${++repos}`, files: FIRST_FILES });
  const started: CliProcess[] = [];
  const undo: (() => void)[] = [];
  let made: Machine | undefined;

  /** The clone is made when it is first needed, so it has what was pushed until then. */
  function machine(): Machine {
    made ??= createMachine({
      folder: mkdtempSync(join(root, 'machine-')),
      clone: 'clone',
      tools: join(root, 'tools'),
      remote: repo.remote,
      login: 'operator',
      env: { GH_TOKEN: standIn.tokenOf(), GITHUB_API_URL: standIn.url },
      onSpawn: (command) => started.push(command),
    });
    return made;
  }

  function spawn(args: string[]): CliProcess {
    const isLocal = LOCAL_COMMANDS.includes(args[0] ?? '') || args.includes('--from');
    const placed = args.map((arg) => (arg.startsWith('snapshots/') ? join(SCENARIO_FOLDER, arg) : arg));
    return machine().spawnCli(isLocal ? placed : [...placed, '--repo', repo.name]);
  }

  function pathOf(path: string): string {
    const { dir, home } = machine();
    return path.startsWith('~/') ? join(home, '.agent-loop', path.slice(2)) : join(dir, path);
  }

  return {
    repo: repo.name,
    people: repo,
    clock: standIn.clock,
    conflict: (number) => void repo.push('main', { [`change-${number}.txt`]: 'Something else\n' }),
    hide(what) {
      const end = standIn.fault({ ...REFUSALS[what], times: Infinity });
      undo.push(end);
      return end;
    },
    run: (args) => spawn(args).done,
    process: {
      write(path, text) {
        mkdirSync(dirname(pathOf(path)), { recursive: true });
        writeFileSync(pathOf(path), text);
      },
      git: (args) => machine().git(...args),
      untilExists: async (path) => void (await until(() => existsSync(pathOf(path)))),
      async start(args) {
        standIn.requests.length = 0;
        const command = spawn(args);
        await until(() => standIn.requests.length > 0);
        return { finish: (signal) => (signal ? command.kill(signal as NodeJS.Signals) : command.done) };
      },
    },
    async close() {
      for (const end of undo) end();
      await Promise.all(started.map((command) => command.kill('SIGTERM')));
    },
  };
}
