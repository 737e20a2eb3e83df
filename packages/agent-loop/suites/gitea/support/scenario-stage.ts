import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createCli } from '@agent-loop/cli';
import { FIRST_FILES, type Hideable, type Stage } from '@agent-loop/testkit/internal';
import { SCENARIO_FOLDER } from '../../../test/spec/spec-files.ts';
import type { CliResult } from '../../../test/support/cli-process.ts';
import type { Machine } from '../../../test/support/machine.ts';
import { until } from '../../../test/support/until.ts';
import { tokenOf } from './accounts.ts';
import { type Interceptor, refusing } from './front.ts';
import { eventually } from './repo.ts';
import { StageClock } from './stage-clock.ts';
import type { CreateWorld } from './world.ts';

const LOCAL_COMMANDS = ['session', 'pull', 'greploop'];
const REFUSALS: Record<Hideable, Interceptor> = {
  checks: refusing(/\/commits\/\w+\/status/, 403),
  block: refusing(/\/contents\/AGENTS\.md/, 403),
  everything: refusing(/./, 503),
  credentials: refusing(/\/repos\/|\/user$/, 401),
  async arrivals({ path }, forward) {
    const answer = await forward();
    return path.endsWith('/timeline')
      ? { ...answer, body: String(answer.body).replaceAll('pull_push', 'other') }
      : answer;
  },
};

/** A scenario's stage on the real server. Only one that needs a process gets the built command and a clone. */
export async function giteaStage(createWorld: CreateWorld, needsProcess: boolean): Promise<Stage> {
  const clock = new StageClock();
  const world = await createWorld({ clock, files: FIRST_FILES, readsAs: 'operator' });
  const { repo, front, root, forge } = world;
  const conflicting = new Set<number>();
  let made: Promise<Machine> | undefined;
  const machine = (): Promise<Machine> => (made ??= world.machine());

  /** A scenario knows nothing of the server's check for conflicts, so each command waits for it. */
  async function prepare(args: string[]): Promise<string[]> {
    const isChecked = ({ number, draft, mergeable }) => draft || mergeable !== conflicting.has(number);
    await eventually(async () => (await repo.api('GET', 'pulls')).every(isChecked));
    const placed = args.map((arg) => (arg.startsWith('snapshots/') ? join(SCENARIO_FOLDER, arg) : arg));
    return LOCAL_COMMANDS.includes(args[0]) || args.includes('--from')
      ? placed
      : [...placed, '--repo', repo.name];
  }

  async function runHere(args: string[]): Promise<CliResult> {
    const printed = { stdout: '', stderr: '' };
    const output = (name: keyof typeof printed) => ({
      write(text: string, written?: () => void) {
        printed[name] += text;
        written?.();
      },
    });
    const env = {
      PATH: join(root, 'tools'),
      AGENT_LOOP_HOME: root,
      GITEA_URL: front.url,
      GITEA_TOKEN: await tokenOf(),
    };
    const host = {
      cwd: root,
      env,
      stdout: output('stdout'),
      stderr: output('stderr'),
      signal: new AbortController().signal,
    };
    const exitCode = await createCli({ adapters: [] }).run(args, host);
    return { ...printed, exitCode };
  }

  async function pathOf(path: string): Promise<string> {
    const { dir, home } = await machine();
    return path.startsWith('~/') ? join(home, '.agent-loop', path.slice(2)) : join(dir, path);
  }

  const people = Object.assign(Object.create(repo), {
    /** Here a check is a status, and markers name it by the id that the port gives it. */
    comment: (number, body, actor) => repo.comment(number, body.replaceAll('"run:', '"status:'), actor),
    async setCheck(target, check) {
      await repo.setCheck(target, check);
      const checks = await forge.checks(typeof target === 'number' ? (await repo.pull(target)).head : target);
      return checks?.at(-1)?.id;
    },
    pushToPull(number, files, options) {
      if (options.force) conflicting.delete(number);
      return repo.pushToPull(number, files, options);
    },
    /** Or the server would check again, at some later step, whatever is opened next. */
    async push(branch, files) {
      const commit = await repo.push(branch, files);
      await repo.untilDigested(commit);
      return commit;
    },
    openPull: (wish) => repo.openPull(wish),
    createIssue: (wish) => repo.createIssue(wish),
  });

  return {
    repo: repo.name,
    people,
    clock,
    async conflict(number) {
      conflicting.add(number);
      await repo.push('main', { [`change-${number}.txt`]: 'Something else\n' });
    },
    hide: (what) => front.intercept(REFUSALS[what]),
    async run(args) {
      const words = await prepare(args);
      return needsProcess ? (await machine()).cli(words) : runHere(words);
    },
    process: {
      async write(path, text) {
        mkdirSync(dirname(await pathOf(path)), { recursive: true });
        writeFileSync(await pathOf(path), text);
      },
      git: async (args) => (await machine()).git(...args),
      untilExists: async (path) => void (await until(async () => existsSync(await pathOf(path)))),
      async start(args) {
        const [words, { spawnCli }] = [await prepare(args), await machine()];
        front.requests.length = 0;
        const command = spawnCli(words);
        await until(() => front.requests.length > 0);
        return { finish: (signal) => (signal ? command.kill(signal as NodeJS.Signals) : command.done) };
      },
    },
  };
}
