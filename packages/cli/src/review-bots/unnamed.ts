// Review bots that are at work in a repository although `review-bot` does not name them.
import {
  type Config,
  counted,
  type Forge,
  type PullSnapshot,
  type ReviewBot,
  reviewBotsOf,
} from '@agent-loop/core/internal';
import { REVIEW_BOTS } from '@agent-loop/review-bots';

const RECENT_PULLS = 5;

function unnamedBots(config: Config): [string, ReviewBot][] {
  const named: string[] = reviewBotsOf(config);
  return Object.entries(REVIEW_BOTS).filter(([name]) => !named.includes(name));
}

/** The value of `review-bot` that adds the bots which reviewed the newest pull requests; null when none is new. */
export async function proposeReviewBots(forge: Forge, config: Config): Promise<string | null> {
  const pulls = (await Promise.all([forge.openPulls(), forge.recentlyClosedPulls()])).flat();
  const newest = pulls.sort((left, right) => right.number - left.number).slice(0, RECENT_PULLS);
  const snapshots = await Promise.all(newest.map(({ number }) => forge.snapshot(number)));
  // One that only ever refuses would keep every pull request from being ready.
  const hasReviewed = (bot: ReviewBot, snapshot: PullSnapshot | null): boolean =>
    snapshot !== null && (bot.read(snapshot).kind === 'verdict' || findingsOf(bot, snapshot).length > 0);
  const seen = unnamedBots(config).filter(([, bot]) => snapshots.some((each) => hasReviewed(bot, each)));
  return seen.length === 0 ? null : [...reviewBotsOf(config), ...seen.map(([name]) => name)].join(', ');
}

/** One sentence for each such bot that has findings here to which nobody has replied. */
export function unnamedBotNotes(snapshot: PullSnapshot, config: Config): string[] {
  return unnamedBots(config).flatMap(([name, bot]) => {
    const replies = snapshot.inlineComments.filter(({ author }) => !bot.isAuthor(author));
    const answered = new Set(replies.flatMap(({ inReplyTo }) => inReplyTo ?? []));
    const open = findingsOf(bot, snapshot).filter((thread) => thread === null || !answered.has(thread));
    if (open.length === 0) return [];
    return `${bot.name} has ${counted(open.length, 'open finding')}; add ${name} to review-bot to have its findings answered`;
  });
}

/** The thread of each finding, if it has one. Without a verdict on the head, those of its last review stand. */
function findingsOf(bot: ReviewBot, snapshot: PullSnapshot): (number | null)[] {
  const lastReviewed = snapshot.reviews.findLast(({ author }) => bot.isAuthor(author))?.commit;
  for (const head of [snapshot.pull.head, lastReviewed ?? []].flat()) {
    const checks = head === snapshot.pull.head ? (snapshot.checks ?? []) : [];
    const reading = bot.read({ ...snapshot, checks, pull: { ...snapshot.pull, head } });
    if (reading.kind === 'verdict') return reading.findings.map(({ thread }) => thread);
  }
  return [];
}
