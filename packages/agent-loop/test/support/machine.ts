import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Files } from '@agent-loop/stand-in';
import { type CliOptions, CliProcess, type CliResult } from './cli-process.ts';
import { writeFiles } from './files.ts';

/** One person's computer: a clone, an empty HOME and an environment built from nothing. */
export interface Machine {
  /** The clone. */
  dir: string;
  home: string;
  /** First on PATH. */
  bin: string;
  /** May be changed; later commands see the change. */
  env: Record<string, string>;
  cli(args: string[], options?: CliOptions): Promise<CliResult>;
  spawnCli(args: string[], options?: CliOptions): CliProcess;
  /** Runs git in the clone and returns its trimmed output. */
  git(...args: string[]): string;
  write(files: Files): void;
  read(path: string): string;
  /** Puts a program on PATH. Without a `#!` line it is a shell script. */
  addProgram(name: string, script: string): string;
}

interface MachinePlan {
  folder: string;
  clone: string;
  tools: string;
  remote: string;
  login: string;
  env: Record<string, string>;
  onSpawn(started: CliProcess): void;
}

export function createMachine(plan: MachinePlan): Machine {
  const dir = join(plan.folder, plan.clone);
  const home = join(plan.folder, 'home');
  const bin = join(plan.folder, 'bin');
  const temporary = join(plan.folder, 'tmp');
  for (const folder of [dir, home, bin, temporary]) mkdirSync(folder, { recursive: true });
  const env: Record<string, string> = {
    PATH: [bin, plan.tools].join(delimiter),
    HOME: home,
    TMPDIR: temporary,
    AGENT_LOOP_HOME: join(home, '.agent-loop'),
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    ...plan.env,
  };

  function git(...args: string[]): string {
    return execFileSync('git', args, { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  function spawnCli(args: string[], options: CliOptions = {}): CliProcess {
    const started = new CliProcess(args, {
      ...options,
      cwd: options.cwd ?? dir,
      env: { ...env, ...options.env },
    });
    plan.onSpawn(started);
    return started;
  }

  function addProgram(name: string, script: string): string {
    writeFiles(bin, { [name]: script.startsWith('#!') ? script : `#!/bin/sh\n${script}\n` });
    return join(bin, name);
  }

  const identity = ['-c', `user.name=${plan.login}`, '-c', `user.email=${plan.login}@example.invalid`];
  git('clone', '--quiet', ...identity, plan.remote, '.');
  return {
    dir,
    home,
    bin,
    env,
    git,
    spawnCli,
    addProgram,
    cli: (args, options) => spawnCli(args, options).done,
    write: (files) => writeFiles(dir, files),
    read: (path) => readFileSync(resolve(dir, path), 'utf8'),
  };
}
