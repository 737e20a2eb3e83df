import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import * as z from 'zod';

const callSchema = z.object({ args: z.array(z.string()), cwd: z.string() });

export type Call = z.infer<typeof callSchema>;

export interface Answer {
  exitCode: number;
  stdout?: string;
  stderr?: string;
}

/** Writes an executable that has this process answer for it, so that what it starts outlives it, as on a server. */
export async function installRelay(
  path: string,
  answer: (call: Call) => Promise<Answer>,
): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let message = '';
    sockets.add(socket);
    socket.setEncoding('utf8').on('data', (text: string) => {
      message += text;
    });
    // A caller that was killed resets the connection.
    socket.on('error', () => {});
    socket.on('end', async () => {
      const reply = await Promise.resolve()
        .then(() => answer(callSchema.parse(JSON.parse(message))))
        .catch((error: unknown) => ({ exitCode: 70, stderr: `the stand-in failed: ${error}\n` }));
      socket.end(JSON.stringify(reply));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await writeFile(path, relayScript((server.address() as AddressInfo).port), { mode: 0o755 });
  return async () => {
    for (const socket of sockets) socket.destroy();
    await once(server.close(), 'close');
  };
}

function relayScript(port: number): string {
  return `#!/usr/bin/env node
import('node:net').then(({ connect }) => {
  let reply = '';
  const socket = connect(${port}, '127.0.0.1').setEncoding('utf8');
  socket.end(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd() }));
  socket.on('data', (text) => (reply += text));
  socket.on('end', () => {
    const { stdout = '', stderr = '', exitCode = 1 } = JSON.parse(reply || '{}');
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    process.exitCode = exitCode;
  });
});
`;
}
