import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { serveBoard } from '@agent-loop/board';
import type { Context } from '../context.ts';
import { watchRepositories } from './board-source.ts';

export interface BoardFlags {
  repo?: string[];
  allowHost?: string[];
  port?: number;
  open: boolean;
}

/** Serves until the command is stopped. */
export async function openBoard(context: Context, flags: BoardFlags): Promise<void> {
  const { signal } = context;
  const source = await watchRepositories(context, flags.repo ?? []);
  const board = await serveBoard(source, { port: flags.port ?? 0, allowedHosts: flags.allowHost ?? [] });
  context.print(board.url);
  context.printError('Whoever has this address can act as you. Ctrl-C stops the board.');
  if (flags.open) openBrowser(context, board.url);
  if (!signal.aborted) await once(signal, 'abort');
  await board.close();
}

function openBrowser({ env, printError }: Context, url: string): void {
  const program = process.platform === 'darwin' ? 'open' : 'xdg-open';
  spawn(program, [url], { env, detached: true, stdio: 'ignore' })
    .on('error', () => printError(`No browser could be opened with ${program}: open the address above.`))
    .unref();
}
