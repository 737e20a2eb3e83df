import { AgentLoopError, type Forge, UsageError } from '@agent-loop/core/internal';
import type { Context } from '../context.ts';
import type { ForgeAccess, ForgeKind, ForgeName, ForgeOptions } from './forge-kind.ts';
import { gitea } from './gitea.ts';
import { github } from './github.ts';

const FORGES: readonly ForgeKind[] = [github, gitea];
const DEFAULT_FORGE: ForgeName = 'github';

function kindOf(name: ForgeName): ForgeKind {
  const kind = FORGES.find(({ names }) => names.includes(name));
  if (kind === undefined) throw new UsageError(`this build has no forge called ${name}: change \`forge\``);
  return kind;
}

export function connectForge(options: ForgeOptions): Forge {
  return kindOf(options.forge ?? DEFAULT_FORGE).connect(options);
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
    return { forge, ...(await kindOf(forge).findAccess(context, originUrl)) };
  }

  async function recogniseAmong(kinds: ForgeKind[]): Promise<ForgeName | undefined> {
    const names = await Promise.all(kinds.map((kind) => kind.recognise?.(context, originUrl)));
    return names.find(Boolean) ?? undefined;
  }

  const hinted = FORGES.filter(({ variables = [] }) => variables.some((name) => context.env[name]?.trim()));
  const chosen = named ?? (await recogniseAmong(hinted));
  if (chosen !== undefined) return open(chosen);
  try {
    return await open(DEFAULT_FORGE);
  } catch (error) {
    const others = FORGES.filter((kind) => !hinted.includes(kind));
    const other = error instanceof AgentLoopError ? await recogniseAmong(others) : undefined;
    if (other === undefined) throw error;
    return open(other);
  }
}
