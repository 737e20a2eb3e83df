import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Brief } from '@agent-loop/core/internal';
import type { Files } from '@agent-loop/stand-in';
import { writeFiles } from './files.ts';

const RELAY = fileURLToPath(new URL('./agent-relay.cjs', import.meta.url));

export interface Turn {
  brief: Brief;
  prompt: string;
  /** The folder that the agent was started in. */
  workdir: string;
  env: Record<string, string>;
  pid: number;
  write(files: Files): void;
  read(path: string): string;
  print(text: string, stream?: 'stdout' | 'stderr'): void;
  /** Sets the agent's exit code. */
  exit(code: number): void;
}

/** Returns the result: an object, a string to be written as it is, or nothing for no result file. */
export type TurnHandler = (turn: Turn) => unknown;

export interface AgentDesk {
  turns: Turn[];
  /** Returns a value for `--agent-command`. */
  agent(handler: TurnHandler): string;
  /** Throws what a handler threw, so that a failed `expect` inside one fails the test. */
  close(): void;
}

export async function openAgentDesk(): Promise<AgentDesk> {
  const handlers: TurnHandler[] = [];
  const turns: Turn[] = [];
  const failures: unknown[] = [];
  const sockets: Socket[] = [];

  async function answer(socket: Socket, message: string): Promise<void> {
    const { agent, ...facts } = JSON.parse(message);
    const reply = { stdout: '', stderr: '', exitCode: 0, result: undefined as string | undefined };
    const turn: Turn = {
      ...facts,
      write: (files) => writeFiles(turn.workdir, files),
      read: (path) => readFileSync(resolve(turn.workdir, path), 'utf8'),
      print: (text, stream = 'stdout') => {
        reply[stream] += text;
      },
      exit: (code) => {
        reply.exitCode = code;
      },
    };
    turns.push(turn);
    try {
      const result = await handlers[agent]?.(turn);
      reply.result = typeof result === 'string' ? result : JSON.stringify(result);
    } catch (error) {
      failures.push(error);
      reply.exitCode = 1;
    }
    socket.end(JSON.stringify(reply));
  }

  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let message = '';
    sockets.push(socket);
    socket.setEncoding('utf8').on('data', (text: string) => {
      message += text;
    });
    // An agent that was killed in its turn resets the connection.
    socket.on('error', () => {});
    socket.on('end', () => message.endsWith('}') && answer(socket, message));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    turns,
    agent: (handler) => `'${process.execPath}' '${RELAY}' ${port} ${handlers.push(handler) - 1}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      if (failures.length > 0) throw failures[0];
    },
  };
}
