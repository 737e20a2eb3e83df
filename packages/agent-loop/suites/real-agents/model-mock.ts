import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { DIALECTS, type Move } from './model-dialects.ts';

export interface Conversation {
  /** Every string that the tool sent to the model. */
  text: string;
  /** What each of the model's tool calls gave back, in order. */
  results: string[];
  model: string;
}

export interface Refusal {
  status: number;
  error: object;
  headers?: Record<string, string>;
}

export interface ModelMock {
  url: string;
  conversations: Conversation[];
  /** Hosts that a tool tried to reach through us as its proxy. None is ever contacted. */
  strayHosts: string[];
}

/** A stand-in for the model behind every tool. The script gives its next move, or null to finish. */
export async function startModelMock(
  script: (conversation: Conversation) => Move | Refusal | null,
  closingWords = 'Finished.',
): Promise<ModelMock> {
  const conversations: Conversation[] = [];
  const strayHosts: string[] = [];
  const server = createServer(async (request, response) => {
    const dialect = DIALECTS.find(({ route }) => route.test(request.url ?? ''));
    if (!dialect || request.method !== 'POST') return void response.writeHead(404).end('{}');
    const body = (await json(request)) as { tools?: unknown[]; model?: string };
    const model = body.model ?? /models\/([^:]+)/.exec(request.url ?? '')?.[1] ?? '';
    const conversation = { text: textOf(body), results: dialect.resultsIn(body).map(textOf), model };
    // A request without tools is a side request, such as for a title.
    if (body.tools?.length) conversations.push(conversation);
    const move = body.tools?.length ? script(conversation) : null;
    if (move && 'status' in move) {
      response.writeHead(move.status, { 'content-type': 'application/json', ...move.headers });
      return void response.end(JSON.stringify({ type: 'error', error: move.error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of dialect.reply(move, `call_${conversation.results.length}`, closingWords)) {
      response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  server.on('connect', (request, socket) => {
    strayHosts.push(request.url ?? '');
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, conversations, strayHosts };
}

function textOf(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Object.values(value).map(textOf).join('\n');
  return typeof value === 'string' ? value : '';
}
