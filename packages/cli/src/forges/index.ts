import { AgentLoopError, DEFAULT_FORGE, type Forge, type ForgeName } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import type { ForgeAccess, ForgeKind, ForgeOptions } from './forge-kind.ts';
import { gitea } from './gitea.ts';
import { github } from './github.ts';

const KINDS: Record<ForgeName, ForgeKind> = { github, gitea, forgejo: gitea };

export function connectForge(options: ForgeOptions): Forge {
  return KINDS[options.forge ?? DEFAULT_FORGE.name].connect(options);
}

/**
 * The forge that the block names. Without one it is the default, unless another forge recognises the clone:
 * that is asked when its variables are set, or when the default cannot be reached.
 */
export async function findForge(
  context: Context,
  named: ForgeName | undefined,
  originUrl: string | null,
): Promise<ForgeAccess & { forge: ForgeName }> {
  async function open(forge: ForgeName): ReturnType<typeof findForge> {
    return { forge, ...(await KINDS[forge].findAccess(context, originUrl)) };
  }

  async function recogniseAmong(asked: ForgeKind[]): Promise<ForgeName | undefined> {
    const names = await Promise.all(asked.map((kind) => kind.recognise?.(context, originUrl)));
    return names.find(Boolean) ?? undefined;
  }

  const kinds = [...new Set(Object.values(KINDS))];
  const hinted = kinds.filter(({ variables = [] }) => variables.some((name) => context.env[name]?.trim()));
  const chosen = named ?? (await recogniseAmong(hinted));
  if (chosen !== undefined) return open(chosen);
  try {
    return await open(DEFAULT_FORGE.name);
  } catch (error) {
    const others = kinds.filter((kind) => !hinted.includes(kind));
    const other = error instanceof AgentLoopError ? await recogniseAmong(others) : undefined;
    if (other === undefined) throw error;
    return open(other);
  }
}
