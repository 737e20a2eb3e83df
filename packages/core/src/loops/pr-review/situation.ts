import * as z from 'zod';
import { UsageError } from '../../model/errors.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Repository } from '../../ports/forge.ts';
import type { StoredFormat } from '../../ports/machine.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config } from '../../rules/config/config.ts';
import { configOf, readConfig } from '../../rules/config/read-config.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import { readPosts } from '../../rules/protocol/post.ts';
import { isTrusted } from '../../rules/protocol/trust.ts';
import { checkoutSchema } from '../../work/checkout.ts';
import { allLaunches, type Runner, readLaunchLogs } from '../../work/launch-records.ts';
import { NO_ROUNDS, roundsSchema } from './journal.ts';
import { patienceFor } from './pace.ts';
import type { SavedCounts } from './review-state.ts';
import { layTable, type Table } from './table.ts';

export const PERIOD = 'pr-review';

/** What the command was given. */
export interface PrReviewRequest {
  bot: ReviewBot;
  runner: Runner;
  repository: Repository;
  number: number;
  /** Differs from one command to the next. */
  startId: string;
  /** Null leaves it to `auto-merge`. */
  merge: Config['autoMerge'] | null;
  maxRounds: number | null;
  intervalMs: number;
  /** The longest that any one wait lasts. */
  timeoutMs: number;
  saved: SavedCounts | null;
  /** The operator has said stop. */
  isReleasing?: boolean;
}

export interface Situation extends Table {
  request: PrReviewRequest;
}

const journalSchema = z.object({
  rounds: roundsSchema,
  /** The command that the next three belong to. Another one tries afresh. */
  startId: z.string(),
  wait: z.object({ about: z.string(), since: z.number() }).nullable(),
  /** The run of `gate` on a head that has no CI. */
  gate: z
    .object({ head: z.string(), checkout: checkoutSchema, hasPassed: z.boolean().nullable() })
    .nullable(),
  refusal: z.string().nullable(),
  /** Set before the merge is asked for, so that a restart still tells of it and deletes the branch. */
  merging: z
    .object({ head: z.string(), why: z.string(), isAnyway: z.boolean(), isTold: z.boolean() })
    .nullable(),
});

export type Journal = z.infer<typeof journalSchema>;

export const FORMAT: StoredFormat<Journal> = { version: 1, schema: journalSchema };
export const BLANK: Journal = {
  rounds: NO_ROUNDS,
  startId: '',
  wait: null,
  gate: null,
  refusal: null,
  merging: null,
};

export async function readSituation(
  ports: ForgePorts,
  request: PrReviewRequest,
  journal: Journal,
): Promise<Situation> {
  const { forge } = ports;
  const { bot, runner, repository, number, maxRounds, intervalMs, timeoutMs } = request;
  // The block is read each time, so that switching `auto-merge` off holds back a loop that is under way.
  const [snapshot, reading] = await Promise.all([forge.snapshot(number), readConfig(forge)]);
  if (!snapshot) throw new UsageError(`${repository.name} has no pull request #${number}: check the number`);
  const config = configOf(reading);
  await requireToBeHeard(ports, snapshot, config);

  const logs = readLaunchLogs(readPosts(snapshot.comments, 'comment', config));
  // `run` books its launches on the issue, and holds the pull request from there.
  const rivals = readLaunchLogs(readPosts(snapshot.linkedIssue?.comments ?? [], 'issue', config)).filter(
    (log) => log.runner !== runner.id,
  );
  const launches = allLaunches(logs).filter(({ period }) => period === PERIOD);
  const books = { number, isPull: true, runner, logs: [...logs, ...rivals], period: PERIOD, launches };
  const patienceMs = Math.min(patienceFor(intervalMs), timeoutMs / 2);
  const setting = { bot, snapshot, config, books, maxRounds, patienceMs, settleMs: patienceMs };
  return { ...(await layTable(ports, setting, journal.rounds)), request };
}

/** Posts by an author who is not trusted would record nothing, and the loop could never count to its end. */
async function requireToBeHeard(
  { forge }: ForgePorts,
  { comments }: PullSnapshot,
  config: Config,
): Promise<void> {
  const unheard = comments.filter(
    ({ author, body }) => !isTrusted(author, config) && readMarker(body)?.isIntact,
  );
  if (unheard.length === 0) return;
  const login = (await forge.viewer()) ?? 'github-actions[bot]';
  if (unheard.some(({ author }) => author?.login === login))
    throw new UsageError(
      `this token posts as ${login}, who is not trusted: add that login to trusted-authors`,
    );
}
