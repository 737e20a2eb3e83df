import { found, Refusal } from '../refusal.ts';
import type { RepoState } from '../state/repo-state.ts';
import { canWrite, type User } from '../users.ts';
import type { LoggedRequest, Reply } from './exchange.ts';

export interface Call {
  repo: RepoState;
  user: User;
  request: LoggedRequest;
  query: URLSearchParams;
  /** The path's `{id}`, a number. */
  id: number;
  /** The path's `{name}`, decoded. It may hold slashes. */
  name: string;
}

/** Handlers by `METHOD /path`, where the path follows `/repos/OWNER/REPO`. */
export type Routes = Record<string, (call: Call) => Reply>;

export function requireWriter(call: Call): void {
  if (!canWrite(call.user)) throw new Refusal(403, 'Must have push access to repository');
}

export function commitNamed(call: Call, name: string = call.name): string {
  return found(call.repo.resolve(name));
}
