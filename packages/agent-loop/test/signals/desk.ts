import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createCli, type Host } from '@agent-loop/cli';
import type { CliResult } from '../support/cli-process.ts';
import { createWorld, type World, type WorldOptions } from '../support/world.ts';

export interface Desk extends World {
  /** Runs a command in this process, outside any checkout. The time after `NONE` is dropped. */
  run(line: string, host?: Partial<Host>): Promise<CliResult>;
  /** The output of a command that must succeed. */
  say(line: string): Promise<string>;
  /** Posts an approval of the head, and turns CI green. */
  approve(number: number): number;
  /** A state file as protocol 0.2's scripts leave it. */
  leaveLegacyState(name: string, content: unknown): void;
}

export async function openDesk(options: WorldOptions = {}): Promise<Desk> {
  const world = await createWorld(options);
  const { repo } = world;
  const stateHome = join(world.root, 'state-home');
  world.env.AGENT_LOOP_HOME = stateHome;

  async function run(line: string, host: Partial<Host> = {}): Promise<CliResult> {
    const written = { stdout: '', stderr: '' };
    const into = (name: keyof typeof written): Host['stdout'] => ({
      write(text, done) {
        written[name] += text;
        done?.();
      },
    });
    const streams = { stdin: Readable.from([]), stdout: into('stdout'), stderr: into('stderr') };
    const place = { cwd: world.root, env: world.env, signal: new AbortController().signal };
    const exitCode = await createCli({ adapters: [] }).run([...line.split(' '), '--repo', repo.name], {
      ...streams,
      ...place,
      ...host,
    });
    return {
      exitCode,
      stderr: written.stderr,
      stdout: written.stdout.replace(/^NONE \S+Z$/m, 'NONE').trimEnd(),
    };
  }

  return {
    ...world,
    run,
    async say(line) {
      const { exitCode, stdout, stderr } = await run(line);
      if (exitCode !== 0) throw new Error(`${line} ended with ${exitCode}: ${stderr}`);
      return stdout;
    },
    approve(number) {
      repo.setCheck(number, { conclusion: 'success' });
      return repo.comment(number, `[reviewer] LGTM — ${repo.pull(number).head.slice(0, 7)}`);
    },
    leaveLegacyState(name, content) {
      mkdirSync(join(stateHome, 'state'), { recursive: true });
      const text = typeof content === 'string' ? content : JSON.stringify(content);
      writeFileSync(join(stateHome, 'state', `${repo.name.replace('/', '-')}-${name}.json`), text);
    },
  };
}
