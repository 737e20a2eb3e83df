import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Clock, Forge, Report } from '@agent-loop/core/internal';
import { connectGitHub } from '@agent-loop/github';
import { type RepoOptions, type StandIn, type StandInRepo, startStandIn } from '@agent-loop/stand-in';
import { onTestFinished } from 'vitest';

export interface Connection {
  standIn: StandIn;
  repo: StandInRepo;
  forge: Forge;
  reports: Report[];
  /** Another process on the same machine, with the operator's token or this login's. */
  connect(login?: string): Forge;
}

/** The real port against the stand-in. Sleeping moves the stand-in's clock on, and takes no time. */
export async function connectToStandIn(options: RepoOptions = {}): Promise<Connection> {
  const standIn = await startStandIn();
  const cacheFolder = mkdtempSync(join(tmpdir(), 'agent-loop-cache-'));
  onTestFinished(async () => {
    await standIn.close();
    rmSync(cacheFolder, { recursive: true, force: true, maxRetries: 5 });
  });
  const repo = standIn.createRepo(options);
  const reports: Report[] = [];
  const clock: Clock = {
    now: () => standIn.clock.now(),
    sleep: async (ms) => standIn.clock.advance(ms),
    gaps: () => [],
    addGap: () => undefined,
  };
  const reporter = { report: (report: Report): void => void reports.push(report) };
  const connect = (login?: string): Forge =>
    connectGitHub({
      repo: repo.name,
      token: standIn.tokenOf(login),
      apiUrl: standIn.url,
      cacheFolder,
      clock,
      reporter,
    });
  return { standIn, repo, reports, connect, forge: connect() };
}
