import type { Api } from '../http/api.ts';
import { isInDoubt } from '../http/reply.ts';

const LOOK_AFTER_MS = [1000, 2000, 4000];

/**
 * GitHub has no idempotency keys, and sometimes stores what it answered with a 5xx. So a request whose fate
 * is unknown is sent again only after `find` has shown that it left nothing.
 */
export async function createOnce(
  api: Api,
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
