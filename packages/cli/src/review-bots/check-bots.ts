import type { Config, Forge } from '@agent-loop/core/internal';
import { type Diagnosis, diagnosis } from '../doctor/diagnosis.ts';
import { proposeReviewBots } from './unnamed.ts';

/** Says nothing unless a bot reviews here that the block does not name. */
export async function checkReviewBots(forge: Forge, config: Config): Promise<Diagnosis[]> {
  const value = await proposeReviewBots(forge, config);
  if (value === null) return [];
  const text = `a bot reviews recent pull requests, and its findings are not answered: put \`review-bot: ${value}\` in the block`;
  return [diagnosis('warn', 'review-bot', text)];
}
