import { createHash } from 'node:crypto';
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOG_DOWNLOADS, logDownload } from '../routes/actions.ts';
import { attachmentReply } from '../routes/attachments.ts';
import { noticePushes } from '../state/branches.ts';
import type { Host, RepoState } from '../state/repo-state.ts';
import type { User } from '../users.ts';
import { dispatch } from './dispatch.ts';
import { emptyReply, errorReply, jsonReply, type LoggedRequest, type Reply } from './exchange.ts';
import { type Fault, Faults } from './faults.ts';
import { Quotas } from './quotas.ts';

/** What happens around every route: tokens, quota, ETags, faults, latency and the log. */
export class Api {
  readonly requests: LoggedRequest[] = [];
  readonly faults = new Faults();
  readonly quotas: Quotas;
  latencyMs = 0;
  private readonly lastReplies = new Map<string, Reply>();

  constructor(
    private readonly host: Host,
    private readonly repos: RepoState[],
    rateLimit: number,
  ) {
    this.quotas = new Quotas(host.clock, rateLimit);
  }

  async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const text = await readText(incoming).catch(() => null);
    if (text === null) return;
    const user = this.host.users.withToken(
      (incoming.headers.authorization ?? '').replace(/^(token|bearer) /i, ''),
    );
    const request = this.log(incoming, text, user);
    const faults = this.faults.take(request);
    const failure = faults.find((fault) => fault.status !== undefined || fault.drop);

    if (this.latencyMs > 0) await sleep(this.latencyMs);
    for (const fault of faults) await fault.before?.(request);
    const isStale = faults.some((fault) => fault.stale);
    if (failure?.stored) this.answer(request, user, isStale);
    const reply = failure ? failureReply(failure) : this.answer(request, user, isStale);
    if (!failure?.drop) request.status = reply.status;
    for (const fault of faults) await fault.after?.(request, reply);

    if (failure?.drop) {
      response.destroy();
      return;
    }
    response.writeHead(reply.status, {
      date: new Date(this.host.clock.now()).toUTCString(),
      'x-github-request-id': String(this.requests.length),
      ...(user && this.quotas.headers(user)),
      ...(user?.grants === null && !user.isBot && { 'x-oauth-scopes': user.scopes.join(', ') }),
      ...reply.headers,
      ...Object.assign({}, ...faults.map((fault) => fault.headers)),
    });
    response.end(reply.bytes ?? reply.text);
  }

  private log(incoming: IncomingMessage, text: string, user: User | undefined): LoggedRequest {
    const { method = 'GET', url = '/', headers } = incoming;
    const path = url.split('?')[0] ?? url;
    const login = user?.login ?? null;
    const request = {
      method,
      path,
      url,
      headers,
      body: parseJson(text),
      login,
      at: this.host.clock.now(),
      status: 0,
    };
    this.requests.push(request);
    return request;
  }

  private answer(request: LoggedRequest, user: User | undefined, isStale: boolean): Reply {
    if (request.path.startsWith(LOG_DOWNLOADS)) return logDownload(this.repos, request.path);
    const attachment = attachmentReply(this.repos, request.path, user);
    if (attachment) return attachment;
    if (user === undefined) return errorReply(401, 'Bad credentials');
    const quota = this.quotas.of(user);
    if (request.path === '/rate_limit')
      return jsonReply({ resources: { core: quota, search: quota }, rate: quota });
    if (quota.remaining <= 0) return errorReply(403, `API rate limit exceeded for user ID ${user.id}.`);

    this.repos.forEach(noticePushes);
    const key = `${user.id} ${request.method} ${request.headers.accept} ${request.url}`;
    const stale = isStale ? this.lastReplies.get(key) : undefined;
    let reply = stale ?? dispatch(this.host, this.repos, request, user);
    if (request.method === 'GET') {
      this.lastReplies.set(key, reply);
      if (reply.status === 200) reply = conditional(request, reply);
    }
    // GraphQL has a quota of its own.
    if (reply.status !== 304 && request.path !== '/graphql') this.quotas.spend(user);
    return reply;
  }
}

/** The ETag covers the token and the body but not `Link`: a full last page stays 304 when the list grows. */
function conditional(request: LoggedRequest, reply: Reply): Reply {
  const hash = createHash('sha1')
    .update(`${request.headers.authorization}\n`)
    .update(reply.text)
    .digest('hex');
  const headers = { etag: `W/"${hash}"`, 'cache-control': 'private, max-age=60, s-maxage=60' };
  if (request.headers['if-none-match']?.includes(`"${hash}"`)) return emptyReply(304, headers);
  return { ...reply, headers: { ...reply.headers, ...headers } };
}

function failureReply({ status = 500, body }: Fault): Reply {
  if (typeof body === 'string') return { status, headers: { 'content-type': 'text/html' }, text: body };
  return body === undefined ? errorReply(status, STATUS_CODES[status] ?? 'Error') : jsonReply(body, status);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
