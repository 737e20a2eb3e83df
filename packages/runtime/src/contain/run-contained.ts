import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '@agent-loop/core/internal';
import {
  neverStarted,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
} from '../processes/run-process.ts';
import { makePrivateFolder, removeAll } from '../state/files.ts';
import { cloneFolder } from '../workspace/folder-names.ts';
import { bubblewrap } from './bubblewrap.ts';
import { environmentInside } from './environment.ts';
import { LOCALHOST, parseHost, REGISTRIES } from './hosts.ts';
import type { Enforcer } from './launch.ts';
import { isWithin } from './paths.ts';
import { type EgressProxy, startProxy } from './proxy.ts';
import { hostRefusal, pathRefusals, portRefusals } from './refusals.ts';
import type { Access, Sandbox } from './sandbox.ts';
import { seatbelt } from './seatbelt.ts';
import { findOnPath } from './toolchains.ts';
import { viewOf } from './view.ts';

export interface ContainedResult extends ProcessResult {
  /** What it wanted and did not get, each with the line that would allow it. */
  refusals?: string[];
}

const ENFORCERS: Partial<Record<NodeJS.Platform, Enforcer>> = { linux: bubblewrap, darwin: seatbelt };
/** The path of a unix socket has about 100 bytes. */
const MAX_TEMP_PATH = 60;

/** `runProcess`, inside the sandbox where there is one. It throws rather than run the command outside. */
export async function runContained(
  sandbox: Sandbox | null,
  request: ProcessRequest,
  access: Access = {},
): Promise<ContainedResult> {
  if (sandbox === null) return runProcess(request);
  const enforcer = ENFORCERS[process.platform];
  if (!enforcer) throw cannotContain('that needs Linux or macOS');
  const program = findOnPath(enforcer.program, sandbox.env);
  if (!program) throw cannotContain(`${enforcer.program} is not on PATH: ${enforcer.installAdvice}`);
  if (request.cwd === sandbox.checkout?.root) checkOwnPath(sandbox, request.cwd);
  if (isMissing(request)) return neverStarted('missing');

  const folder = await mkdtemp(join(tmpdir().length > MAX_TEMP_PATH ? '/tmp' : tmpdir(), 'agent-loop-'));
  const caches =
    sandbox.ownCaches ??
    join(sandbox.checkout ? cloneFolder(sandbox.home, sandbox.checkout.root) : folder, 'caches');
  const rules = [...REGISTRIES, ...sandbox.hosts, ...(access.hosts ?? [])].flatMap(
    (host) => parseHost(host) ?? [],
  );
  const localPorts = [
    ...new Set(rules.flatMap(({ host, port }) => (host === LOCALHOST && port ? port : []))),
  ];
  let proxy: EgressProxy | null = null;
  try {
    await makePrivateFolder(caches);
    const view = viewOf(sandbox, request, { ...access, write: [...(access.write ?? []), caches] });
    if (!access.isOffline) proxy = await startProxy(enforcer.proxyAddress(folder), rules, sandbox.env);
    const { shell: _, ...options } = { shell: '', ...request };
    const wrapped = await enforcer.wrap(program, {
      words:
        'shell' in request ? ['/bin/sh', '-c', request.shell] : [request.command, ...(request.args ?? [])],
      cwd: request.cwd,
      env: environmentInside(sandbox, request, access, caches),
      view,
      folder,
      network: proxy && { proxyPort: proxy.port, localPorts },
    });
    const result = await runProcess({ ...options, ...wrapped });
    const hasFailed = result.ending === 'exited' && result.exitCode !== 0;
    if (hasFailed && !(await enforcer.hasStarted(folder, result.stderr))) {
      const words = result.stderr.trim().split('\n')[0] ?? '';
      throw cannotContain(`${words}; ${enforcer.adviceFor(words)}`);
    }
    if (proxy === null) return result;
    const refusals = [
      ...[...proxy.refused].map(hostRefusal),
      ...portRefusals(hasFailed ? result.output : '', localPorts),
      ...pathRefusals(result.output, view, sandbox.home),
    ];
    reportOnce(sandbox, refusals);
    return { ...result, refusals };
  } finally {
    proxy?.close();
    await removeAll(folder);
  }
}

export function cannotContain(reason: string): UsageError {
  return new UsageError(`cannot contain commands (${reason}); mend that, or set \`contain: off\``);
}

/** A command that works in the checkout could put a `git` of its own there, which we would then run. */
function checkOwnPath({ env }: Sandbox, root: string): void {
  const inside = env.PATH?.split(':').find(
    (folder) => folder !== '' && isWithin(resolve(root, folder), root),
  );
  if (inside === undefined) return;
  throw cannotContain(
    `they could write to ${inside}, which is on PATH: start agent-loop without it, and not through npx`,
  );
}

function isMissing(request: ProcessRequest): boolean {
  if ('shell' in request || !existsSync(request.cwd)) return false;
  const { command, cwd, env } = request;
  return command.includes('/') ? !existsSync(resolve(cwd, command)) : findOnPath(command, env) === undefined;
}

const reported = new WeakMap<Sandbox['reporter'], Set<string>>();

/** A tool that calls home in every turn would otherwise fill the night's log. */
function reportOnce({ reporter }: Sandbox, refusals: readonly string[]): void {
  const known = reported.get(reporter) ?? new Set();
  for (const message of refusals.filter((each) => !known.has(each))) {
    reporter.report({ level: 'warning', event: 'contained', message });
  }
  reported.set(reporter, new Set([...known, ...refusals]));
}
