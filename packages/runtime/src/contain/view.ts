// Which files a contained command sees. It is the same on every system; only the way to enforce it differs.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { ProcessRequest } from '../processes/run-process.ts';
import { cloneFolder } from '../workspace/folder-names.ts';
import { isWithin, type Link, type Resolved, resolveLinks } from './paths.ts';
import type { Access, Sandbox } from './sandbox.ts';
import { findOnPath, toolchainsOf, withInstallation } from './toolchains.ts';

export interface Grant {
  path: string;
  isFolder: boolean;
  mode: 'hide' | 'read' | 'write';
}

export interface View {
  userHome: string;
  /** A later one covers an earlier one. What none covers is hidden. */
  grants: Grant[];
  /** Links in hidden folders that lead to granted paths. */
  links: Link[];
  /** Our state and the checkout, where they are hidden. */
  closed: string[];
}

const SYSTEM = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/sys', '/snap', '/nix/store'],
  ...['/System', '/Library', '/Applications', '/var/db', '/var/select', '/home/linuxbrew/.linuxbrew'],
];
/** Root could read these. */
const SYSTEM_SECRETS = [
  '/etc/shadow',
  '/etc/shadow-',
  '/etc/gshadow',
  '/etc/gshadow-',
  '/etc/ssh',
  '/etc/ssl/private',
  '/Library/Keychains',
  '/System/Volumes/Data',
];

export function modeOf(grants: readonly Grant[], path: string): Grant['mode'] {
  return grants.findLast((grant) => isWithin(path, grant.path))?.mode ?? 'hide';
}

export function viewOf(sandbox: Sandbox, request: ProcessRequest, access: Access): View {
  const { home, checkout } = sandbox;
  const userHome = sandbox.env.HOME || homedir();
  const absolute = (path: string): string =>
    resolve(
      checkout?.root ?? '/',
      path.replace(/^~(?=\/|$)/, () => userHome),
    );
  const resolveAll = (paths: readonly string[]): Resolved[] =>
    [...new Set(paths)].flatMap((path) => resolveLinks(absolute(path)) ?? []);

  const writable = resolveAll([request.cwd, ...sandbox.write, ...(access.write ?? [])]);
  // A link that a command could have made must not choose what the next one gets.
  const isHonest = ({ links }: Resolved): boolean =>
    !links.some((link) => writable.some(({ path }) => isWithin(link.path, path)));
  const system = resolveAll(SYSTEM);
  const ours = resolveAll([home, ...(checkout ? [checkout.root] : [])]);
  const isIn = (folders: Resolved[], path: string): boolean =>
    folders.some((folder) => isWithin(path, folder.path));
  const tools = resolveAll(
    toolchainsOf(request.env, userHome, (path) => isIn(system, path) || isIn(ours, path)),
  ).filter(({ path }) => !isIn(ours, path));
  const named = resolveAll([
    ...withInstallation(process.execPath, userHome),
    ...(access.isAgentsCommand ? [] : namedFiles(request, userHome)),
    ...(access.ownCommands ?? []).flatMap((shell) => namedFiles({ ...request, shell }, userHome)),
  ]);
  const readable = resolveAll([
    ...sandbox.read,
    ...(access.read ?? []),
    ...repositoryOf(sandbox, request.cwd),
    ...['ignore', 'attributes'].map((name) => join(sandbox.env.XDG_CONFIG_HOME || '~/.config', 'git', name)),
  ]);

  // Of two for one path, the later decides.
  const wanted: [Grant['mode'], Resolved[]][] = [
    ['read', system],
    ['read', [...tools, ...named].filter(({ path }) => !isIn(writable, path))],
    ['hide', [...resolveAll([userHome, ...SYSTEM_SECRETS]), ...ours].filter(({ path }) => path !== '/')],
    ['read', readable],
    ['write', writable],
  ];
  const entries = wanted.flatMap(([mode, all]) =>
    all.filter((each) => mode === 'hide' || isHonest(each)).map((each) => ({ ...each, mode })),
  );
  const grants: Grant[] = [];
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  for (const { path, isFolder, mode } of [...byPath.values()].sort(
    (left, right) => left.path.length - right.path.length,
  )) {
    if (modeOf(grants, path) !== mode) grants.push({ path, isFolder, mode });
  }
  const links = new Map(entries.flatMap((entry) => entry.links).map((link) => [link.path, link]));
  const closed = ours.map(({ path }) => path).filter((path) => modeOf(grants, path) === 'hide');
  return {
    userHome,
    grants,
    closed,
    links: [...links.values()].filter(({ path }) => modeOf(grants, path) === 'hide'),
  };
}

/** Its `.git`, and what that borrows from. */
function repositoryOf({ home, checkout }: Sandbox, cwd: string): string[] {
  const own = join(cwd, '.git');
  if (!checkout) return [own];
  if (cwd !== checkout.root) return [own, join(cloneFolder(home, checkout.root), mirrorOf(own))];
  // In a checkout that `git worktree` made, it is a file that names a folder inside the main one's.
  const named = resolveLinks(own)?.isFolder === false && /^gitdir: (.+)/.exec(readFileSync(own, 'utf8'))?.[1];
  return named ? [own, resolve(cwd, named).replace(/\/worktrees\/[^/]+$/, '')] : [own];
}

/** The two that hold the checkout's unpushed commits are opened only to a worktree that borrows from them. */
function mirrorOf(gitFolder: string): string {
  const file = join(gitFolder, 'objects/info/alternates');
  const borrowed = existsSync(file) && lstatSync(file).isFile() ? readFileSync(file, 'utf8') : '';
  return /\/((?:local|checkout)\.git)\/objects\n$/.exec(borrowed)?.[1] ?? 'mirror.git';
}

/** The program, and each word of the command that is the absolute path of a file. */
function namedFiles(request: ProcessRequest, userHome: string): string[] {
  const expand = (word: string): string =>
    word
      .replace(/^~(?=\/)/, () => userHome)
      .replace(/\$\{?(\w+)}?/g, (_, name: string) => request.env[name] ?? '');
  const words =
    'shell' in request
      ? [...request.shell.matchAll(/"([^"]*)"|'([^']*)'|[^\s"';&|<>()=]+/g)].map((match) =>
          expand(match[1] ?? match[2] ?? match[0]),
        )
      : [findOnPath(request.command, request.env) ?? request.command, ...(request.args ?? [])];
  return words
    .filter(
      (word) => isAbsolute(word) && !/^\/(dev|proc)\//.test(word) && resolveLinks(word)?.isFolder === false,
    )
    .flatMap((file) => withInstallation(file, userHome));
}
