// What a program needs to run. Tools keep their credentials beside their `bin`, so no such folder is opened whole.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../processes/run-process.ts';
import { isWithin, resolveLinks } from './paths.ts';

const BESIDE_PROGRAMS = [
  ...['bin', 'lib', 'lib64', 'libexec', 'include', 'share', 'ssl', 'pyvenv.cfg'],
  // Version managers.
  ...['versions', 'version', 'installs', 'plugins', 'pyenv.d', 'rbenv.d', 'tools'],
];
/** By a file that shows the kind of toolchain: Go's, and Java's. */
const MORE_BESIDE = {
  'go.env': ['go.env', 'VERSION', 'src', 'pkg', 'api'],
  release: ['release', 'conf', 'jmods'],
};
/** Each names a toolchain, or the certificates that TLS trusts. */
const NAMING_VARIABLE =
  /^(JAVA_HOME|GOROOT|RUSTUP_HOME|DOTNET_ROOT|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|GIT_SSL_CAINFO|PIP_CERT|\w+_CA_BUNDLE)$/;

function foldersOnPath(env: Environment): string[] {
  return [...new Set((env.PATH ?? '').split(':').filter((folder) => isAbsolute(folder)))];
}

export function findOnPath(name: string, env: Environment): string | undefined {
  return foldersOnPath(env)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** The file itself, and the installation that it is a part of. */
export function withInstallation(program: string, userHome: string): string[] {
  const file = resolveLinks(program)?.path;
  if (file === undefined) return [];
  const packages = /^.*?\/node_modules(?=\/)/.exec(file)?.[0];
  if (packages) return [program, packages];
  const beside = besidePrograms(dirname(file), userHome);
  // A tool of pipx or uv runs on a Python that is kept elsewhere.
  const python = beside.length > 0 && resolveLinks(join(dirname(file), 'python'))?.path;
  return [
    program,
    ...beside,
    ...(python ? [join(dirname(file), 'python'), ...besidePrograms(dirname(python), userHome)] : []),
  ];
}

function besidePrograms(folder: string, userHome: string): string[] {
  const prefix = dirname(folder);
  if (!/^(s?bin|shims)$/.test(basename(folder)) || isWithin(userHome, prefix)) return [];
  // Its `share` holds the keyring, and the logins of many tools.
  if (prefix === join(userHome, '.local')) return [join(prefix, 'lib')];
  const more = Object.entries(MORE_BESIDE).flatMap(([sign, names]) =>
    existsSync(join(prefix, sign)) ? names : [],
  );
  return [...BESIDE_PROGRAMS, ...more].map((name) => join(prefix, name));
}

/** `isSkipped` is for what every command sees anyway, or none may. */
export function toolchainsOf(
  env: Environment,
  userHome: string,
  isSkipped: (path: string) => boolean,
): string[] {
  const paths = Object.entries(env).flatMap(([name, value]) =>
    NAMING_VARIABLE.test(name) && value ? value : [],
  );
  for (const folder of foldersOnPath(env)) {
    const real = resolveLinks(folder);
    if (!real?.isFolder || isWithin(userHome, real.path) || real.path === '/tmp') continue;
    paths.push(folder);
    if (isSkipped(real.path) && real.path !== '/usr/local/bin') continue;
    paths.push(...besidePrograms(real.path, userHome));
    if (existsSync(join(folder, 'rustup'))) paths.push(join(userHome, '.rustup'));
    for (const link of linksIn(real.path)) {
      const target = resolveLinks(link);
      if (target && !target.isFolder && !isSkipped(target.path))
        paths.push(...withInstallation(link, userHome));
    }
  }
  return [...new Set(paths)].filter((path) => isAbsolute(path));
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
  } catch {
    // PATH may name another user's folder.
    return [];
  }
}
