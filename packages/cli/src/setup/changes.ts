import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { type Place, UsageError } from '@agent-loop/core/internal';
import { readText, writeUserFile } from '@agent-loop/runtime';
import type { Context } from '../context.ts';

/** Every write of `setup` goes through here, so that a dry run says the same and does none of it. */
export class Changes {
  count = 0;

  constructor(
    readonly context: Context,
    readonly root: string,
    readonly isDryRun: boolean,
  ) {}

  /** `what` starts with a verb: `create the label x`. */
  async make(what: string, change: () => Promise<unknown>): Promise<void> {
    this.count++;
    if (!this.isDryRun) await change().catch((error: unknown) => explainFileError(error, what));
    this.context.print(this.isDryRun ? `would ${what}` : what);
  }

  async write(path: string, text: string, mode?: number): Promise<void> {
    const before = await readText(path);
    if (before === text) return;
    await this.make(`${before === null ? 'create' : 'update'} ${this.shown(path)}`, () =>
      writeUserFile(path, text, mode),
    );
  }

  async remove(path: string): Promise<void> {
    if ((await readText(path)) !== null) await this.make(`remove ${this.shown(path)}`, () => rm(path));
  }

  warn(message: string): void {
    this.context.reporter.report({ level: 'warning', event: 'setup', message });
  }

  shown(path: string): string {
    const inside = relative(this.root, path);
    return inside.startsWith('../') ? path : inside;
  }
}

export function pathOf(place: Place, root: string, { env }: Context): string {
  if (place.base === 'clone') return join(root, place.path);
  if (!env.HOME) throw new UsageError(`HOME is not set, and ${place.path} belongs in it: set HOME`);
  return join(env.HOME, place.path);
}

function explainFileError(error: unknown, what: string): never {
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error;
  throw new UsageError(`cannot ${what} (${error.code}): make that place writable, and run setup again`);
}
