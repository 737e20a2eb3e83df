// One real Gitea for the whole suite: on loopback, with SQLite, offline, and never as root.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { until } from '../../../test/support/until.ts';

export interface Server {
  url: string;
  sshPort: number;
  /** What the server's git hooks sign in with. */
  hookToken: string;
  /** The folder of its bare repositories. */
  repositories: string;
  /** Whom it runs as, when that is not us. */
  owner: { uid: number; gid: number } | null;
}

declare module 'vitest' {
  interface ProvidedContext {
    gitea: Server;
  }
}

export const PASSWORD = 'only-for-tests';
/** Lower than the port asks for, as a server may set it. */
export const PAGE_CAP = 20;
/** A site admin. */
export const STAGEHAND = 'stagehand';
const NOBODY = 65534;
const HOOK_TOKEN = randomUUID();

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  probe.close();
  return port;
}

function settings(folder: string, user: string, port: number, sshPort: number): string {
  return `RUN_USER = ${user}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = ${sshPort}
SSH_SERVER_HOST_KEYS = ssh/gitea.ed25519
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
MAX_IDLE_CONNS = 100
CONN_MAX_LIFETIME = 0
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
INTERNAL_TOKEN = ${HOOK_TOKEN}
[service]
ENABLE_REVERSE_PROXY_AUTHENTICATION_API = true
[api]
MAX_RESPONSE_ITEMS = ${PAGE_CAP}
[queue.repo_stats_update]
TYPE = dummy
[queue.issue_indexer]
TYPE = dummy
[queue.repo_license_updater]
TYPE = dummy
[queue.notification-service]
TYPE = dummy
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[repository.signing]
SIGNING_KEY = none
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[log]
LEVEL = Error
logger.router.MODE =
`;
}

export default async function startGitea({ provide }: TestProject): Promise<() => Promise<void>> {
  if (!process.env.GITEA_BIN) throw new Error('Name a gitea in GITEA_BIN, or use suites/gitea/run.');
  const folder = mkdtempSync(join(tmpdir(), 'agent-loop-gitea-'));
  const [program, config] = [join(folder, 'gitea'), join(folder, 'app.ini')];
  const [port, sshPort] = [await freePort(), await freePort()];
  const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : null;
  const user = execFileSync('id', ['-un'], { ...owner, cwd: '/', encoding: 'utf8' }).trim();
  // Where it was installed may be closed to that user.
  copyFileSync(process.env.GITEA_BIN, program);
  writeFileSync(config, settings(folder, user, port, sshPort));
  if (owner) for (const path of [folder, program, config]) chownSync(path, owner.uid, owner.gid);

  const options = {
    ...owner,
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: user, GOGC: '400' },
  };
  const server = spawn(program, ['-c', config, 'web'], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = once(server, 'exit');
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));
  // With the git processes that it has started.
  const kill = (): unknown =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  async function stop(): Promise<void> {
    kill();
    await ended;
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }

  try {
    const url = `http://127.0.0.1:${port}`;
    await until(() => {
      if (server.exitCode !== null) throw new Error(`Gitea did not start:\n${log}`);
      return fetch(`${url}/api/healthz`).catch(() => null);
    });
    const admin = `--admin --username ${STAGEHAND} --email ${STAGEHAND}@example.invalid --password ${PASSWORD}`;
    execFileSync(program, ['-c', config, 'admin', 'user', 'create', ...admin.split(' ')], options);
    const repositories = join(folder, 'data/gitea-repositories');
    provide('gitea', { url, sshPort, hookToken: HOOK_TOKEN, repositories, owner });
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}
