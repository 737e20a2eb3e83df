import { UsageError } from '../../model/errors.ts';
import { WORKFLOW_LOGIN } from '../../model/products.ts';
import type { PullSnapshot } from '../../model/snapshot.ts';
import type { Forge, Repository } from '../../ports/forge.ts';
import type { ForgePorts } from '../../ports/ports.ts';
import type { ReviewBot } from '../../ports/review-bot.ts';
import type { Config } from '../../rules/config/config.ts';
import { configOf, readConfig } from '../../rules/config/read-config.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import { readPosts } from '../../rules/protocol/post.ts';
import { isTrusted } from '../../rules/protocol/trust.ts';
import { assess } from '../../rules/readiness/assess.ts';
import { patienceFor } from '../../work/bot/pace.ts';
import { type ReviewedJob, withBotReview } from '../../work/bot/review.ts';
import { REVIEW_PERIOD, type RunContext } from '../../work/job.ts';
import type { Journal } from '../../work/journal.ts';
import { type Runner, readLaunchLogs } from '../../work/launch-records.ts';
import { jobFrom } from '../../work/read-job.ts';
import type { SavedCounts } from './review-state.ts';

/** What the command was given. */
export interface PrReviewRequest {
  bot(config: Config): ReviewBot;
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

export interface ReviewJob extends ReviewedJob {
  request: PrReviewRequest;
  /** After our merge: the branch is protected, or another pull request is based on it. */
  isBranchNeeded: boolean;
}

export async function readReviewJob(
  ports: ForgePorts,
  request: PrReviewRequest,
  journal: Journal,
): Promise<ReviewJob> {
  const { forge } = ports;
  const { bot, runner, startId, repository, number, maxRounds, intervalMs, timeoutMs } = request;
  // The block is read each time, so that switching `auto-merge` off holds back a loop that is under way.
  const [snapshot, reading] = await Promise.all([forge.snapshot(number), readConfig(forge)]);
  if (!snapshot) throw new UsageError(`${repository.name} has no pull request #${number}: check the number`);
  const config = configOf(reading);
  await requireToBeHeard(ports, snapshot, config);

  const run: RunContext = {
    repo: snapshot.repo,
    defaultBranch: repository.defaultBranch,
    runner,
    startId,
    config: () => config,
    assess: (pull, block, options) => assess(pull, block, forge.now(), options),
  };
  const issue = snapshot.linkedIssue;
  const ref = { number: issue?.issue.number ?? number, pull: number };
  const job = jobFrom({ issue, snapshot, pulls: [snapshot.pull] }, run, ref, journal, forge.now());
  // Its records stand on the pull request, where every release of this command looks for them.
  const logs = readLaunchLogs(readPosts(snapshot.comments, 'comment', config));
  const lease = { ...job.lease, place: { number, isPull: true, runner, logs }, period: REVIEW_PERIOD };
  const patienceMs = Math.min(patienceFor(intervalMs), timeoutMs / 2);
  const setting = { bot: bot(config), snapshot, maxRounds, patienceMs, settleMs: patienceMs };
  const isJustMerged = snapshot.pull.state === 'merged' && journal.merging?.isTold === false;
  return {
    ...(await withBotReview(ports, { ...job, lease, history: 0 }, setting)),
    request,
    isBranchNeeded: isJustMerged && (await isNeeded(forge, snapshot.pull.branch)),
  };
}

async function isNeeded(forge: Forge, branch: string): Promise<boolean> {
  return (
    (await forge.openPulls()).some(({ base }) => base === branch) ||
    (await forge.isProtected?.(branch)) === true
  );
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
  const login = (await forge.viewer()) ?? WORKFLOW_LOGIN;
  if (unheard.some(({ author }) => author?.login === login))
    throw new UsageError(
      `this token posts as ${login}, who is not trusted: add that login to trusted-authors`,
    );
}
