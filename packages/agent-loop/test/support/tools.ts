import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const TOOLS = `git sh bash npm npx env awk basename cat chmod cp cut date dirname echo false find grep head kill ln ls
  mkdir mktemp mv printenv printf ps pwd readlink rm sed seq sleep sort tail tee test touch tr true uname wc xargs`;

/** Links the everyday programs into one folder, so that a PATH never holds this machine's `gh` or agents. */
export function linkTools(folder: string): void {
  mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(folder, 'node'));
  const searched = [dirname(process.execPath), ...(process.env.PATH ?? '').split(delimiter)];
  for (const tool of TOOLS.split(/\s+/)) {
    const program = searched.map((candidate) => join(candidate, tool)).find((path) => existsSync(path));
    if (program !== undefined) symlinkSync(program, join(folder, tool));
  }
}
