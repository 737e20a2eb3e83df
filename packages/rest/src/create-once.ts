import type { Clock } from '@agent-loop/core/internal';
import { isInDoubt } from './reply.ts';

const LOOK_AFTER_MS = [1000, 2000, 4000];

/**
 * No forge has idempotency keys, and one sometimes stores what it answered with a 5xx. So a request whose fate
 * is unknown is sent again only after `find` has shown that it left nothing.
 */
export async function createOnce(
  api: { clock: Clock; stopSharing(): void },
  create: () => Promise<number>,
  find: () => Promise<number | undefined>,
): Promise<number> {
  let doubt: unknown;
  for (const pauseMs of LOOK_AFTER_MS) {
    try {
      return await create();
    } catch (error) {
      if (!isInDoubt(error)) throw error;
      doubt = error;
    }
    await api.clock.sleep(pauseMs);
    api.stopSharing();
    const found = await find();
    if (found !== undefined) return found;
  }
  throw doubt;
}
