// macOS has no mounts of a process's own, so the view becomes a profile, in which the last rule that fits decides.
import { mkdir, realpath, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { proxyVariables } from './environment.ts';
import type { Enforcer } from './launch.ts';
import { isWithin } from './paths.ts';
import type { Grant, View } from './view.ts';

const SERVICES = [
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
  'com.apple.system.notification_center',
  'com.apple.bsd.dirhelper',
  'com.apple.logd',
  'com.apple.trustd.agent',
];
const BASICS = [
  '(version 1)',
  '(deny default)',
  '(allow process-fork process-exec sysctl-read ipc-posix-sem ipc-posix-shm file-read-metadata)',
  '(allow signal process-info* (target same-sandbox))',
  `(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(' ')})`,
  '(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))',
  '(allow file-read* file-write* file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
];
/** Loopback is the machine's own here, so letting tests have their servers opens every local port. */
const LOOPBACK = [
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

export function profileOf(grants: readonly Grant[], hasNetwork: boolean): string {
  const rules = grants.map(({ path, mode }) => {
    const filter = `(subpath "${path.replace(/["\\]/g, '\\$&')}")`;
    if (mode === 'write') return `(allow file-read-data file-read-xattr file-write* ${filter})`;
    if (mode === 'hide') return `(deny file-read-data file-read-xattr file-write* ${filter})`;
    return `(allow file-read-data file-read-xattr ${filter}) (deny file-write* ${filter})`;
  });
  return [...BASICS, ...(hasNetwork ? LOOPBACK : []), ...rules].join('\n');
}

export const seatbelt: Enforcer = {
  program: 'sandbox-exec',
  installAdvice: 'it comes with macOS, so put /usr/bin on PATH',
  proxyAddress: () => ({ host: '127.0.0.1', port: 0 }),

  async wrap(program, { words, env, view, folder, network }) {
    const scratch = join(await realpath(folder), 'scratch');
    const [HOME, TMPDIR] = [join(scratch, 'home'), join(scratch, 'tmp')];
    await mkdir(TMPDIR, { recursive: true });
    await makeHome(HOME, view);
    const profile = profileOf(
      [...view.grants, { path: scratch, isFolder: true, mode: 'write' }],
      network !== null,
    );
    const proxy = network && proxyVariables(`http://127.0.0.1:${network.proxyPort}`);
    return { command: program, args: ['-p', profile, ...words], env: { ...env, HOME, TMPDIR, ...proxy } };
  },

  hasStarted: async (_, stderr) => !stderr.startsWith('sandbox-exec: '),
  adviceFor: () => 'sandboxes do not nest on macOS, so start agent-loop outside any other',
};

/** A home to throw away, with links to what was granted of the real one. */
async function makeHome(home: string, { userHome, grants, links }: View): Promise<void> {
  await mkdir(home, { recursive: true });
  const linked: string[] = [];
  const paths = [...grants.filter(({ mode }) => mode !== 'hide'), ...links].map(({ path }) => path);
  for (const path of paths.sort((left, right) => left.length - right.length)) {
    if (path === userHome || !isWithin(path, userHome) || linked.some((above) => isWithin(path, above)))
      continue;
    const link = join(home, relative(userHome, path));
    await mkdir(dirname(link), { recursive: true });
    await symlink(path, link);
    linked.push(path);
  }
}
