import type { Effect } from '../../engine/effects.ts';
import type { Section } from '../../model/brief.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Notification } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config } from '../../rules/config/config.ts';
import { readConversation } from '../../rules/protocol/conversation.ts';
import { type Marker, withMarker } from '../../rules/protocol/marker.ts';
import { readRules } from '../../tasks/rules.ts';
import type { LaunchRecord, LogPlace } from '../../work/launch-records.ts';
import { recallNoCredit } from './credit.ts';
import type { Rounds } from './journal.ts';
import type { Entry } from './record.ts';
import type { Scene } from './requests.ts';
import { type Standing, type StandingRules, standingOf } from './standing.ts';

/** Where launches are booked: on the pull request for `pr review`, and on its issue for `run`. */
interface Books extends LogPlace {
  period: string;
  /** Those that count toward `issue-budget`. */
  launches: readonly LaunchRecord[];
}

/** Everything that the rounds decide from, whichever loop they run in. */
export interface Table extends Scene {
  config: Config;
  standing: Standing;
  books: Books;
  patienceMs: number;
  /** The bot has lately refused another pull request of this repository for lack of credit. */
  noCredit: { reason: string; until: number } | null;
  /** Read only when a brief is to be written. */
  rules: Section[] | null;
}

interface Setting extends StandingRules {
  bot: ReviewBot;
  snapshot: PullSnapshot;
  books: Books;
  patienceMs: number;
}

export async function layTable(
  { forge, store, clock }: ForgePorts,
  setting: Setting,
  rounds: Rounds,
): Promise<Table> {
  const { bot, snapshot, config, books, patienceMs } = setting;
  const conversation = readConversation(snapshot, config);
  const scene = { bot, snapshot, conversation, now: forge.now(), gaps: clock.gaps() };
  const standing = standingOf(scene, setting);
  const noCredit = await recallNoCredit(store, snapshot.repo, standing.reading, scene.now);
  const rules = needsRules(rounds) ? await readRules(forge, config) : null;
  return { ...scene, config, standing, books, patienceMs, noCredit, rules };
}

export function needsRules({ round }: Rounds): boolean {
  return (
    round !== null && round.brief === null && round.shipment === null && round.checkout.phase === 'ready'
  );
}

type Particulars<Each = Entry> = Each extends Entry
  ? Omit<Each, 'head' | 'maxRounds'> & { head?: string }
  : never;

/** A comment on the pull request that adds an entry to the record. */
export function recordPost(
  { snapshot, standing }: Table,
  text: string,
  marker: Marker,
  entry: Particulars,
): Effect {
  const bot = { head: snapshot.pull.head, maxRounds: standing.maxRounds, ...entry };
  return { type: 'comment', number: snapshot.pull.number, body: withMarker(text, { ...marker, bot }) };
}

export function notify({ snapshot }: Table, event: Notification['event'], id: string, text: string): Effect {
  const subject = `${snapshot.repo}#${snapshot.pull.number}`;
  const notification = {
    id: `${event} ${subject} ${id}`,
    event,
    text: `${subject}: ${text}`,
    url: snapshot.pull.url,
  };
  return { type: 'notify', notification };
}
