import * as z from 'zod';
import type { Store } from '../../ports/machine.ts';
import type { BotReading } from '../../ports/review-bot.ts';
import { NO_CREDIT_MS } from './pace.ts';

/** The bot's latest word on credit: a refusal with its reason, or a review. */
const FORMAT = { version: 1, schema: z.object({ at: z.number(), reason: z.string().nullable() }) };

/** The bot may say so on one pull request only, so this machine remembers it for the whole repository. */
export async function recallNoCredit(
  store: Store,
  repo: string,
  reading: BotReading,
  now: number,
): Promise<{ reason: string; until: number } | null> {
  const key = ['review-bot-credit', repo.toLowerCase()];
  let known = await store.read(key, FORMAT);
  const isNews = reading.kind === 'out-of-credit' || (reading.kind === 'verdict' && known?.reason);
  if (isNews && reading.at > (known?.at ?? 0)) {
    known = { at: reading.at, reason: reading.kind === 'out-of-credit' ? reading.reason : null };
    await store.write(key, FORMAT, known);
  }
  if (!known?.reason) return null;
  const until = known.at + NO_CREDIT_MS;
  return now < until ? { reason: known.reason, until } : null;
}
