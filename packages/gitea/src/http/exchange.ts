import { fetchWithin, NO_ANSWER, parseJson } from '@agent-loop/rest';
import * as z from 'zod';

const DEADLINE_MS = 30_000;
/** For a diff or a log, which can be of any size. */
const MAX_BYTES = 32 * 2 ** 20;

const errorShape = z.object({ message: z.string() });

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

export interface Reply {
  status: number;
  /** Where it came from, after any redirect. */
  url: string;
  headers: Record<string, string | undefined>;
  /** The body, or Gitea's message when the status is an error. */
  text: string;
}

export interface Request {
  method?: Method;
  token?: string;
  data?: object;
  deadlineMs?: number;
}

export function isSuccess({ status }: Pick<Reply, 'status'>): boolean {
  return status >= 200 && status < 300;
}

/** One request, which never throws. */
export async function exchange(url: string, request: Request = {}): Promise<Reply> {
  const { method = 'GET', token, data, deadlineMs = DEADLINE_MS } = request;
  const headers = {
    accept: 'application/json',
    'user-agent': 'agent-loop',
    ...(token && { authorization: `token ${token}` }),
    ...(data && { 'content-type': 'application/json' }),
  };
  try {
    const response = await fetchWithin(deadlineMs)(url, {
      method,
      headers,
      body: JSON.stringify(data),
      ...(/(\.diff|\/logs)$/.test(url) && { maxBytes: MAX_BYTES }),
    });
    const { status } = response;
    const reply = { status, headers: Object.fromEntries(response.headers), text: await response.text() };
    // Anything but Gitea's own message is a proxy's page, which is no use in one line.
    const text = isSuccess(reply) ? reply.text : errorShape.safeParse(parseJson(reply.text)).data?.message;
    return { ...reply, text: text ?? 'no reason given', url: response.url };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { status: NO_ANSWER, headers: {}, text: message || String(code), url };
  }
}
