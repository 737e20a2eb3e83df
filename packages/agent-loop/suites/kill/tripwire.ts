import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CliProcess, CliResult } from '../../test/support/cli-process.ts';
import type { Machine, World } from '../../test/support/world.ts';

const PRELOAD = fileURLToPath(new URL('./record-tripwire.cjs', import.meta.url));

/** Just before or after the nth write to the forge, push or turn of an agent, or before the nth record on disk. */
export interface KillPoint {
  kind: 'write' | 'push' | 'turn' | 'record';
  count: number;
  when: 'before' | 'after';
}

export interface Tripwire {
  /** Runs the command with that agent until it ends, or is killed. */
  run(machine: Machine, args: string[], agent: string): Promise<CliResult>;
  /** Every point that was passed, in order, with what happened there. */
  passed(): (KillPoint & { what: string })[];
}

/** Kills the watched process with SIGKILL at the point. A write or push that it was about to make is lost. */
export function layTripwire(world: World, point: KillPoint | null): Tripwire {
  const log = join(world.root, 'points.log');
  const pidFile = join(world.root, 'pid');
  const script = join(world.root, 'pass-point');
  let watched: CliProcess | undefined;

  const isKilling =
    point &&
    `[ "$1 $2" = '${point.when} ${point.kind}' ] && [ $(grep -c "^$1 $2" '${log}') = ${point.count} ]`;
  writeFileSync(
    script,
    `echo "$1 $2" >> '${log}'\nif ${isKilling ?? 'false'}; then kill -9 $(cat '${pidFile}'); exit 1; fi\n`,
  );
  const hooks = join(world.repo.remote, 'hooks');
  writeFileSync(join(hooks, 'pre-receive'), `#!/bin/sh\nsh '${script}' before push\n`, { mode: 0o755 });
  appendFileSync(join(hooks, 'post-receive'), `\nsh '${script}' after push\n`);

  const when = ({ method }) => method !== 'GET';
  world.standIn.fault({
    when,
    times: Infinity,
    before({ method, path }) {
      const what = `${method} ${path.split('/').slice(4).join('/').replace(/\d{7}/, 'ID')}`;
      appendFileSync(log, `before write ${what}\nafter write ${what}\n`);
    },
  });
  if (point?.kind === 'write') {
    const fault = { when, skip: point.count - 1, drop: point.when === 'before' };
    world.standIn.fault({ ...fault, [point.when]: () => watched?.kill() });
  }

  return {
    run(machine, args, agent) {
      const around = `sh '${script}' before turn && ${agent} && sh '${script}' after turn`;
      const env = {
        NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`,
        TRIPWIRE_LOG: log,
        TRIPWIRE_RECORD: point?.kind === 'record' ? String(point.count) : undefined,
      };
      watched = machine.spawnCli([...args, '--agent-command', around], { env });
      writeFileSync(pidFile, String(watched.pid));
      return watched.done;
    },
    passed() {
      const counts = new Map<string, number>();
      const lines = readFileSync(log, 'utf8').trim().split('\n');
      return lines.map((line) => {
        const [when, kind, ...what] = line.split(' ');
        const count = (counts.get(when + kind) ?? 0) + 1;
        counts.set(when + kind, count);
        return { when, kind, count, what: what.join(' ') } as KillPoint & { what: string };
      });
    },
  };
}
