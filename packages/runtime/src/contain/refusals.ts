// The proxy knows which host was wanted. A hidden file is simply not there, so that is read from the output.
import { dirname } from 'node:path';
import { isWithin, resolveLinks } from './paths.ts';
import { modeOf, type View } from './view.ts';

const MAX_PATHS = 5;
const MAX_CANDIDATES = 200;
const OUTPUT_READ = 256 * 1024;
const FILE_ERROR =
  /No such file|ENOENT|EROFS|EPERM|Read-only file|not permitted|not found|nonexistent|cannot (open|find|create)|can't open|does not exist/i;
const WRITING = /EROFS|Read-only file|cannot (create|touch)|mkdir/i;
const PATH = /(?<![\w.:/~-])\/[\w.@+~-]+(?:\/[\w.@+~-]+)+/g;
/** As in `/bin/sh: 1: cannot create`. */
const SPEAKER = /(?:\/usr)?\/bin\/[\w.-]+: /g;
const LOCAL_PORT =
  /(?:ECONNREFUSED (?:127\.0\.0\.1|::1):|(?:localhost|127\.0\.0\.1)\W{0,30} port )(\d{2,5})\b(?=.{0,60}(?:refused|connect)|\s*$)/gim;

export function hostRefusal(name: string): string {
  return `the sandbox refused a connection to ${name}; to allow it, add \`contain-hosts: ${name}\` to AGENTS.md`;
}

/** The sandbox's loopback is its own, so a port of the machine's is closed there. */
export function portRefusals(output: string, listed: readonly number[]): string[] {
  const ports = new Set([...output.slice(-OUTPUT_READ).matchAll(LOCAL_PORT)].map(([, port]) => Number(port)));
  return [...ports]
    .filter((port) => !listed.includes(port))
    .slice(0, MAX_PATHS)
    .map(
      (port) =>
        `nothing listens on port ${port} in the sandbox; for a server of this machine, add \`contain-hosts: localhost:${port}\` to AGENTS.md`,
    );
}

/** `stateFolder` is ours, and never offered. */
export function pathRefusals(output: string, view: View, stateFolder: string): string[] {
  // An agent's events have their line breaks escaped.
  const lines = output
    .slice(-OUTPUT_READ)
    .split(/\n|\\n/)
    .filter((line) => FILE_ERROR.test(line));
  const wishes = lines.flatMap((line) =>
    (line.replace(SPEAKER, '').match(PATH) ?? []).map((path) => ({ path, isWrite: WRITING.test(line) })),
  );
  const found = new Set<string>();
  for (const { path, isWrite } of wishes.slice(-MAX_CANDIDATES)) {
    const real = (resolveLinks(path) ?? (isWrite ? resolveLinks(dirname(path)) : null))?.path;
    if (real === undefined || /^\/(dev|proc|sys)\/|\/\.git(\/|$)/.test(real)) continue;
    const mode = modeOf(view.grants, real);
    // A hidden folder on the way to a granted path is there, though empty.
    const isOnTheWay = view.grants.some((grant) => isWithin(grant.path, real));
    if (mode === 'write' || isWithin(real, stateFolder) || (!isWrite && (mode === 'read' || isOnTheWay)))
      continue;
    const name = isWithin(real, view.userHome) ? `~${real.slice(view.userHome.length)}` : real;
    const verb = isWrite ? 'write' : 'read';
    found.add(
      `the sandbox refused to ${verb} ${name}; if it is safe, add \`contain-${verb}: ${name}\` to AGENTS.md`,
    );
  }
  return [...found].slice(0, MAX_PATHS);
}
