import { access, constants, stat } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Adapter } from '@agent-loop/core/internal';
import type { Environment } from '../processes/run-process.ts';

/** Relative folders of `PATH` are passed over: in a worktree they would let a branch supply the program. */
export async function findProgram(name: string, env: Environment): Promise<string | null> {
  for (const folder of (env.PATH ?? '').split(delimiter).filter(isAbsolute)) {
    if (await isProgram(join(folder, name))) return join(folder, name);
  }
  return null;
}

/** An adapter of many tools is never among them: its tools are used only where they are named. */
export async function installedAdapters(all: readonly Adapter[], env: Environment): Promise<Adapter[]> {
  const adapters = all.filter((adapter) => !adapter.forName);
  const programs = await Promise.all(adapters.map((adapter) => findProgram(adapter.executable, env)));
  return adapters.filter((_, index) => programs[index] !== null);
}

export async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
