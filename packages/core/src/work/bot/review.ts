import type { Effect } from '../../engine/effects.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import { readConversation } from '../../rules/protocol/conversation.ts';
import { type Marker, withMarker } from '../../rules/protocol/marker.ts';
import type { Job } from '../job.ts';
import type { Journal } from '../journal.ts';
import type { RoundTurn } from '../turn-state.ts';
import { recallNoCredit } from './credit.ts';
import type { Entry } from './record.ts';
import type { BotFacts } from './requests.ts';
import { type BotRules, type BotStatus, botStatusOf } from './status.ts';

/** A review bot's part in a job, whichever loop works on it. */
export interface BotReview extends BotFacts {
  status: BotStatus;
  patienceMs: number;
  /** The bot has lately refused another pull request of this repository for lack of credit. */
  noCredit: { reason: string; until: number } | null;
}

export type ReviewedJob = Job & { review: BotReview };

export interface InRound {
  job: ReviewedJob;
  journal: Journal;
  turn: RoundTurn;
}

interface BotSetting extends Omit<BotRules, 'config'> {
  bot: ReviewBot;
  snapshot: PullSnapshot;
  patienceMs: number;
}

export async function withBotReview(
  { store, clock }: ForgePorts,
  job: Job,
  setting: BotSetting,
): Promise<ReviewedJob> {
  const { bot, snapshot, patienceMs } = setting;
  const { config, now } = job;
  const conversation = job.conversation && job.open ? job.conversation : readConversation(snapshot, config);
  const facts = { bot, snapshot, conversation, now, gaps: clock.gaps() };
  const status = botStatusOf(facts, { ...setting, config });
  const noCredit = await recallNoCredit(store, snapshot.repo, status.reading, now);
  return { ...job, review: { ...facts, status, patienceMs, noCredit } };
}

type NewEntry<Each = Entry> = Each extends Entry
  ? Omit<Each, 'head' | 'maxRounds'> & { head?: string }
  : never;

/** A comment on the pull request that adds an entry to the record. */
export function recordPost(
  { snapshot, status }: BotReview,
  text: string,
  marker: Marker,
  entry: NewEntry,
): Effect {
  const bot = { head: snapshot.pull.head, maxRounds: status.maxRounds, ...entry };
  return { type: 'comment', number: snapshot.pull.number, body: withMarker(text, { ...marker, bot }) };
}
