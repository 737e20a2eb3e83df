import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '../state/files.ts';
import { proxyVariables } from './environment.ts';
import type { Enforcer, Launch } from './launch.ts';
import { resolveLinks } from './paths.ts';
import { RELAY } from './relay.ts';
import { type Grant, modeOf } from './view.ts';

const ISOLATION = [
  ...['user', 'pid', 'net', 'ipc', 'uts', 'cgroup-try'].map((name) => `--unshare-${name}`),
  // Root would keep its capabilities. There is no --new-session: the launch has one, with no terminal, and
  // staying in its group is what lets a signal reach the command.
  ...['--die-with-parent', '--cap-drop', 'ALL'],
];
const SOCKET_INSIDE = '/run/agent-loop-proxy';
/** A line of git's config that may hold a credential. */
const LOGIN_IN_CONFIG = /(?<=:\/\/)[^/\s]*@|^\s*(extraheader|helper|password|token)\s*=.*$/gim;

export const bubblewrap: Enforcer = {
  program: 'bwrap',
  installAdvice: 'install the package bubblewrap, as with `sudo apt-get install bubblewrap`',
  proxyAddress: (folder) => ({ path: join(folder, 'proxy') }),

  async wrap(program, launch) {
    const { words, folder, network } = launch;
    // The relay is a Node program too, and these would slow or change it.
    const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, ...env } = launch.env;
    const held = JSON.stringify({ NODE_OPTIONS, NODE_EXTRA_CA_CERTS, ...proxyVariables('{proxy}') });
    const relay = [process.execPath, '-e', RELAY, '--', SOCKET_INSIDE, JSON.stringify(network?.localPorts)];
    const args = [
      ...[...ISOLATION, '--json-status-fd', '3', ...(await mounts(launch))],
      ...(network ? ['--ro-bind', join(folder, 'proxy'), SOCKET_INSIDE] : ['--as-pid-1']),
      ...['--remount-ro', '/', '--chdir', launch.cwd, '--', ...(network ? relay : []), ...words],
    ];
    // If a request to stop ended bwrap, the command would be killed with no time to finish.
    const start = `${network ? "trap '' TERM INT HUP; " : ''}exec "$@" 3>"$0"`;
    return {
      command: '/bin/sh',
      args: ['-c', start, join(folder, 'status'), program, ...args],
      env: { ...env, TMPDIR: '/tmp', ...(network && { AGENT_LOOP_HELD: held }) },
    };
  },

  // Only a command that was started has an exit code there, and no command can write to it.
  hasStarted: async (folder) => (await readText(join(folder, 'status')))?.includes('"exit-code"') ?? false,

  adviceFor(words) {
    if (/uid map|RTM_NEWADDR/.test(words)) {
      return 'on Ubuntu 24.04, AppArmor forbids it: load the profile bwrap-userns-restrict from the package apparmor-profiles, or on a throwaway machine run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`';
    }
    return /namespace|mount proc|pivot_root|Operation not permitted/i.test(words)
      ? 'allow unprivileged user namespaces (the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone); a container usually has none, and can be the boundary itself'
      : 'check the paths of contain-read and contain-write, and that bubblewrap is 0.5 or later';
  },
};

async function mounts({ view, folder, cwd }: Launch): Promise<string[]> {
  const home = resolveLinks(view.userHome)?.path ?? view.userHome;
  const scratch = ['/tmp', '/var/tmp', home].filter(
    (path) => path !== '/' && modeOf(view.grants, path) === 'hide',
  );
  // Else a write beside what is granted in there would seem to work, and be lost.
  const closed = view.closed.filter((path) => !scratch.includes(path));
  const grants = [
    ...[...scratch, ...closed].map((path): Grant => ({ path, isFolder: true, mode: 'hide' })),
    ...view.grants,
  ];
  const args = grants
    .sort((left, right) => left.path.length - right.path.length)
    .flatMap(({ path, isFolder, mode }) => {
      if (mode === 'hide') return isFolder ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
      return [mode === 'read' ? '--ro-bind' : '--bind', path, path];
    });
  const links = view.links.flatMap(({ path, target }) => ['--symlink', target, path]);
  return [
    ...args,
    ...links,
    ...closed.flatMap((path) => ['--remount-ro', path]),
    ...(await configWithoutLogins(cwd, folder)),
    '--dev',
    '/dev',
    '--proc',
    '/proc',
  ];
}

/** The user's own checkout may have a token in the address of its origin. */
async function configWithoutLogins(cwd: string, folder: string): Promise<string[]> {
  const file = resolveLinks(join(cwd, '.git/config'));
  const text =
    file && !file.isFolder && file.path === join(cwd, '.git/config') ? await readText(file.path) : null;
  const cleaned = text?.replace(LOGIN_IN_CONFIG, '');
  if (!file || cleaned === undefined || cleaned === text) return [];
  await writeFile(join(folder, 'git-config'), cleaned);
  return ['--ro-bind', join(folder, 'git-config'), file.path];
}
