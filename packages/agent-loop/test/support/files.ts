import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Files } from '@agent-loop/stand-in';

/** Null deletes a file. Text that starts with `#!` is made executable. */
export function writeFiles(folder: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    const file = resolve(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    if (text === null) rmSync(file, { force: true });
    else writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
