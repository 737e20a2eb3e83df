import { withRetries } from '@agent-loop/rest';
import { type Api, orAbsent } from './api.ts';
import type { Method, Reply } from './exchange.ts';

/** For a write that leaves the same state however often it arrives. */
export function sendRepeatable(api: Api, method: Method, path: string, data?: object): Promise<Reply> {
  return withRetries(api.clock, () => api.write(method, path, data));
}

export async function remove(api: Api, path: string): Promise<void> {
  await orAbsent(sendRepeatable(api, 'DELETE', path));
}
