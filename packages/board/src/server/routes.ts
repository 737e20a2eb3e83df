import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { type Action, actionSchema, type BoardSource, jobPlaceSchema } from '../api.ts';
import { HttpRefusal } from './access.ts';

const MAX_BODY_BYTES = 256_000;
/** Shorter than a tunnel lets a request stay silent. */
const LONG_POLL_MS = 25_000;
/** The same action within this time is a double click, or a repeated request. */
const REPEAT_MS = 3000;

const jobQuerySchema = jobPlaceSchema.extend({ number: z.coerce.number().int().positive() });
const boardQuerySchema = z.object({ after: z.coerce.number().optional() });
const reportQuerySchema = z.object({ days: z.coerce.number().int().min(1).max(365) });

type Route = (query: unknown, request: IncomingMessage) => Promise<unknown>;

export function apiRoutes(source: BoardSource): Map<string, Route> {
  const act = onceEach((action) => source.act(action));
  return new Map<string, Route>([
    ['GET /api/status', () => statusOf(source)],
    [
      'GET /api/board',
      (query) => source.view(parse(boardQuerySchema, query).after ?? null, AbortSignal.timeout(LONG_POLL_MS)),
    ],
    ['GET /api/job', (query) => source.job(parse(jobQuerySchema, query))],
    ['GET /api/output', async (query) => ({ text: await source.output(parse(jobQuerySchema, query)) })],
    ['GET /api/reports', (query) => source.reports(parse(reportQuerySchema, query).days)],
    [
      'POST /api/actions',
      async (_, request) => ({ message: await act(parse(actionSchema, await bodyOf(request))) }),
    ],
  ]);
}

/** A repository that cannot be read is named, and its last status is not passed off as present. */
async function statusOf(source: BoardSource): Promise<object> {
  const { repos } = await source.freshView();
  return {
    repos: repos.flatMap(({ status, problem }) => (problem === null && status) || []),
    problems: repos.flatMap(({ repo, problem }) => (problem === null ? [] : { repo, problem })),
  };
}

function onceEach(act: (action: Action) => Promise<string>): (action: Action) => Promise<string> {
  const latest = new Map<string, { text: string; done: Promise<string> }>();
  return (action) => {
    const job = `${action.repo}#${action.number}`;
    const text = JSON.stringify(action);
    const before = latest.get(job);
    if (before?.text === text) return before.done;
    // Two actions on one job never overlap, so the second judges by what the first did.
    const done = Promise.allSettled([before?.done]).then(() => act(action));
    const forget = (): boolean => latest.get(job)?.done === done && latest.delete(job);
    latest.set(job, { text, done });
    done.then(() => setTimeout(forget, REPEAT_MS).unref(), forget);
    return done;
  };
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'request'}: ${message}`,
  );
  throw new HttpRefusal(400, problems.join('; '));
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES)
      throw new HttpRefusal(413, `a request may hold ${MAX_BODY_BYTES} bytes at most`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    throw new HttpRefusal(400, 'the request must hold one JSON object');
  }
}
