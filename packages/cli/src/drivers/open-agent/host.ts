import { type Adapter, type Environment, isSessionId, type OpenAgentHost } from '@agent-loop/core/internal';
import { settingsIn, withGitSettings } from '@agent-loop/runtime';

interface Caller {
  adapters: readonly Adapter[];
  env: Environment;
}

/** The tool whose shell runs us, when it is one that an adapter knows. */
export function hostOf({ adapters, env }: Caller): OpenAgentHost | undefined {
  return adapters.map((adapter) => adapter.openAgent).find((host) => host && env[host.marker]);
}

/** The calling tool's own id for its session. */
export function hostSession(context: Caller): string | undefined {
  const id = context.env[hostOf(context)?.sessionVariable ?? ''];
  return id !== undefined && isSessionId(id) ? id : undefined;
}

/** Our own git needs the user's way to reach origin, and must not skip the user's hooks. */
export function withUserGit(caller: Caller): Environment {
  const blanked = hostOf(caller)?.blankedGitSettings;
  if (blanked === undefined) return caller.env;
  const kept = settingsIn(caller.env).filter(([key, value]) => value !== '' || !blanked.includes(key));
  return withGitSettings(caller.env, kept);
}

/** One word of a shell command. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
