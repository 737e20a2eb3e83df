import { isSessionId, type OpenAgentHost } from '@agent-loop/core/internal';
import type { Context } from '../../context.ts';

/** The tool whose shell runs us, when it is one that an adapter knows. */
export function hostOf({ adapters, env }: Context): OpenAgentHost | undefined {
  return adapters.map((adapter) => adapter.openAgent).find((host) => host && env[host.marker]);
}

/** The calling tool's own id for its session. */
export function hostSession(context: Context): string | undefined {
  const id = context.env[hostOf(context)?.sessionVariable ?? ''];
  return id !== undefined && isSessionId(id) ? id : undefined;
}

/** One word of a shell command. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
