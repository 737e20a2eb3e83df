// For this package's tests: a loopback server that answers what a test tells it to.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Clock, Forge, Report } from '@agent-loop/core/internal';
import { onTestFinished } from 'vitest';
import { connectGitHub, type GitHubOptions } from './connect.ts';
import { digestOf } from './http/cache.ts';

interface Asked {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
  status: number;
}

export class Answer {
  constructor(
    readonly status: number,
    readonly body: unknown = { message: 'No' },
    readonly headers: Record<string, string> = {},
  ) {}
}

/** By path, without `/repos/o/r/`. A value is the JSON, an `Answer`, or a function that gives either. */
export type Routes = Record<string, object | ((asked: Asked) => unknown)>;

export interface Stub {
  url: string;
  asked: Asked[];
  cacheFolder: string;
  /** Sleeping moves it on at once. */
  clock: Clock;
  sleeps: number[];
  reports: Report[];
  /** Each call stands for a new process on the same machine. */
  connect(options?: Partial<GitHubOptions>): Forge;
}

export async function startStub(routes: Routes): Promise<Stub> {
  const asked: Asked[] = [];
  const sleeps: number[] = [];
  const reports: Report[] = [];
  let time = Date.parse('2026-01-01T00:00:00Z');
  const clock: Clock = {
    now: () => time,
    async sleep(ms) {
      sleeps.push(ms);
      time += ms;
    },
    gaps: () => [],
    addGap: () => undefined,
  };

  const server = createServer(async (request, response) => {
    const { method = '', headers } = request;
    const one = {
      method,
      url: new URL(request.url ?? '', url),
      headers,
      body: await text(request),
      status: 0,
    };
    asked.push(one);
    const route = routes[one.url.pathname.replace(/^\/repos\/o\/r\/?/, '')] ?? new Answer(404);
    const given: unknown = typeof route === 'function' ? await route(one) : route;
    const answer = given instanceof Answer ? given : new Answer(200, given);
    const body = Buffer.isBuffer(answer.body) ? answer.body : JSON.stringify(answer.body);
    const etag = `"${digestOf(body)}"`;
    one.status = answer.status === 200 && headers['if-none-match'] === etag ? 304 : answer.status;
    const usual = { etag, date: new Date(time).toUTCString(), 'content-type': 'application/json' };
    response.writeHead(one.status, { ...usual, ...answer.headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const folder = mkdtempSync(join(tmpdir(), 'agent-loop-stub-'));
  const cacheFolder = join(folder, 'cache');
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const reporter = { report: (report: Report): void => void reports.push(report) };
  const usual = { repo: 'o/r', token: 'stub-token', apiUrl: url, cacheFolder, clock, reporter };
  return {
    url,
    asked,
    cacheFolder,
    clock,
    sleeps,
    reports,
    connect: (options) => connectGitHub({ ...usual, ...options }),
  };
}

/** Gives each answer once, and the last from then on. */
export function inTurn(...answers: unknown[]): () => unknown {
  return () => (answers.length > 1 ? answers.shift() : answers[0]);
}
