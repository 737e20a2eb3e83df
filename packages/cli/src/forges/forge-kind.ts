import type { Forge, ForgeName } from '@agent-loop/core/internal';
import type { GitHubOptions } from '@agent-loop/github';
import type { Context } from '../context.ts';

export interface ForgeAccess {
  apiUrl: string;
  token: string;
}

export interface ForgeOptions extends GitHubOptions {
  /** Absent means GitHub. */
  forge?: ForgeName;
}

/** What the commands need of one kind of forge. `originUrl` may hold a password: never print it. */
export interface ForgeKind {
  /** Variables whose presence makes it worth asking `recognise` before the default forge is tried. */
  variables?: readonly string[];
  /** Whether a clone that names no forge is on this one. It may ask the server, but sends no token. */
  recognise?(context: Context, originUrl: string | null): Promise<ForgeName | null>;
  findAccess(context: Context, originUrl: string | null): Promise<ForgeAccess>;
  /** Sends nothing. */
  connect(options: ForgeOptions): Forge;
}
