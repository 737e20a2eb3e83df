import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Clock, Forge, Report } from '@agent-loop/core/internal';
import { connectGitHub } from '@agent-loop/github';
import { type RepoOptions, type Sandbox, type SandboxRepo, startSandbox } from '@agent-loop/sandbox';
import { onTestFinished } from 'vitest';

export interface Connection {
  sandbox: Sandbox;
  repo: SandboxRepo;
  forge: Forge;
  reports: Report[];
  /** Another process on the same machine. */
  connect(): Forge;
}

/** The real port against the sandbox. Sleeping moves the sandbox's clock on, and takes no time. */
export async function connectToSandbox(options: RepoOptions = {}): Promise<Connection> {
  const sandbox = await startSandbox();
  const cacheFolder = mkdtempSync(join(tmpdir(), 'agent-loop-cache-'));
  onTestFinished(async () => {
    await sandbox.close();
    rmSync(cacheFolder, { recursive: true, force: true, maxRetries: 5 });
  });
  const repo = sandbox.createRepo(options);
  const reports: Report[] = [];
  const clock: Clock = {
    now: () => sandbox.clock.now(),
    sleep: async (ms) => sandbox.clock.advance(ms),
    gaps: () => [],
    addGap: () => undefined,
  };
  const reporter = { report: (report: Report): void => void reports.push(report) };
  const connect = (): Forge =>
    connectGitHub({
      repo: repo.name,
      token: sandbox.tokenOf(),
      apiUrl: sandbox.url,
      cacheFolder,
      clock,
      reporter,
    });
  return { sandbox, repo, reports, connect, forge: connect() };
}
