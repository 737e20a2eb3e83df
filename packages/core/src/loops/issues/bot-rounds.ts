// With `review-bot`, the executor takes its pull request through the bot's rounds before the reviewer's turn.
import { warn } from '../../engine/effects.ts';
import { type Act, act, type Step } from '../../engine/loop.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import { readLaunchLogs } from '../../work/launch-records.ts';
import { tell } from '../pr-review/ending.ts';
import { endRound, type Rounds } from '../pr-review/journal.ts';
import { patienceFor } from '../pr-review/pace.ts';
import { liftAct, nextRoundsStep, tidyRounds } from '../pr-review/rounds.ts';
import { isBlocking } from '../pr-review/standing.ts';
import { layTable, type Table } from '../pr-review/table.ts';
import { type Journal, parkFor } from './journal.ts';
import type { Need } from './need.ts';
import { ownershipOf } from './ownership.ts';
import type { Situation } from './situation.ts';

export interface BotSituation extends Situation {
  /** Null without a review bot or an open pull request. */
  table: Table | null;
}

export async function withBot(
  ports: ForgePorts,
  situation: Situation,
  journal: Journal,
): Promise<BotSituation> {
  const { desk, subject, issue, open, config, logs, period, launches } = situation;
  if (!desk.reviewBot || config.reviewBot === null || !open) return { ...situation, table: null };
  // `pr review` books its launches on the pull request, and holds it from there.
  const onPull = readLaunchLogs(open.conversation.timeline.filter(({ place }) => place === 'comment'));
  const rivals = issue ? onPull.filter(({ runner }) => runner !== desk.runner.id) : [];
  const books = {
    number: subject.number,
    isPull: issue === null,
    runner: desk.runner,
    logs: [...logs, ...rivals],
    period,
    launches,
  };
  const setting = {
    bot: desk.reviewBot,
    snapshot: open.snapshot,
    config,
    books,
    patienceMs: patienceFor(desk.intervalMs ?? 0),
  };
  return { ...situation, table: await layTable(ports, setting, journal.bot) };
}

function lift(step: Act<Rounds>, journal: Journal): Act<Journal> {
  return liftAct(step, (bot) => ({ ...journal, bot }));
}

export function keepBotBooks(
  { subject, issue, desk, logs }: Situation,
  journal: Journal,
): Act<Journal> | null {
  const tidying = tidyRounds(journal.bot, {
    number: subject.number,
    isPull: issue === null,
    runner: desk.runner,
    logs,
  });
  return tidying && lift(tidying, journal);
}

/** Ends the round that is under way; its worktree stays if it holds work. Null when there is none. */
export function dropBotRound(journal: Journal): Act<Journal> | null {
  return journal.bot.round && lift(endRound(journal.bot, journal.bot.round), journal);
}

/** Null when the next step is not the bot's business. */
export function botStep(situation: BotSituation, journal: Journal, need: Need): Step<Journal, null> | null {
  const { table } = situation;
  if (table === null) return dropBotRound(journal);
  const isDue = journal.bot.round !== null || (need.kind === 'wait' && need.isForBot);
  const step = isDue ? nextRoundsStep(table, journal.bot) : null;
  switch (step?.kind) {
    case undefined:
      return ownershipOf(situation).kind === 'ours' ? tellOfStall(table, journal) : null;
    case 'act':
      return lift(step, journal);
    case 'rival':
      return {
        kind: 'wait',
        reason: "another runner's executor is at work",
        until: step.until,
        isBusy: false,
      };
    case 'over-budget':
      return parkFor(journal, 'the issue-budget is used up');
    case 'head-missing':
      return parkFor(journal, "the head cannot be fetched from the clone's origin");
    default:
      return step;
  }
}

/** A stall over lesser findings leaves the verdict to the reviewer, so nothing else would tell of it. */
function tellOfStall(table: Table, journal: Journal): Act<Journal> | null {
  const { stage, left } = table.standing;
  if (stage.kind !== 'stalled' || left.some(isBlocking)) return null;
  const reason = `${stage.reason}; no grave finding is left, so the reviewer decides`;
  const telling = tell(table, 'stalled', reason, 'stalled');
  return telling && act([...telling, warn('bot-stalled', reason, table.snapshot.pull.number)], journal);
}
