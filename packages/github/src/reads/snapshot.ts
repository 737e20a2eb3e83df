import { type Check, closedIssues, OutsideCallError, type PullSnapshot } from '@agent-loop/core/internal';
import type { Api } from '../http/api.ts';
import type { AccessReader } from './access.ts';
import { readBranchRules } from './branch-rules.ts';
import { type ChecksReading, readChecks } from './checks.ts';
import { readComments, readIssue } from './issues.ts';
import { createStartExaminer } from './jobs.ts';
import { isWholeRun } from './join-runs.ts';
import { mergeStateOf, readMergeDemands } from './merge-demands.ts';
import { readPull, readSentReviewsSparingly } from './pulls.ts';
import { isCommit, pushOfHead, readPushes } from './pushes.ts';
import { remembered } from './remember.ts';
import { readBranchHead } from './repository.ts';
import type { PullReading } from './shapes.ts';
import type { SharedLists } from './shared-lists.ts';

const MAX_TRIES = 3;
/** While GitHub itself finds nothing in the way of a merge. Otherwise the rules are read afresh. */
const RULES_MAX_AGE_MS = 60_000;
/** The checks of the head before matter only while those of a new head may still be coming. */
const NEW_HEAD_MS = 24 * 3_600_000;

type OfHead = Pick<PullSnapshot, 'headArrivedAt' | 'previousChecks'> & { reading: ChecksReading | null };

export function createSnapshotReader(
  api: Api,
  lists: SharedLists,
  access: AccessReader,
  hasWorkflows: () => Promise<boolean>,
): (number: number) => Promise<PullSnapshot | null> {
  const readRules = remembered(api.clock, (branch) => readBranchRules(api, branch));
  const markUnstarted = createStartExaminer(api);

  async function readOfHead(before: PullReading): Promise<OfHead> {
    const { pull } = before;
    const listedPush = pull.isFork ? undefined : pushOfHead((await lists.pushesTo(pull.branch)) ?? [], pull);
    const listedRuns = listedPush && (await lists.workflowRuns(pull.head, listedPush.timestamp));
    const [push, reading] = await Promise.all([
      listedPush ?? readPushes(api, before).then((pushes) => pushOfHead(pushes, pull)),
      readChecks(api, pull.head, listedRuns),
    ]);
    const isNew = push !== undefined && isCommit(push.before) && api.now() - push.timestamp < NEW_HEAD_MS;
    const previous = isNew ? await readChecks(api, push.before) : null;
    return {
      headArrivedAt: push?.timestamp ?? null,
      previousChecks: previous?.checks.filter((check) => !isWholeRun(check)) ?? [],
      reading: reading && { ...reading, checks: await markUnstarted(reading.checks) },
    };
  }

  async function readAround(before: PullReading): Promise<PullSnapshot | PullReading | null> {
    const { pull } = before;
    const [linked] = closedIssues(pull.body, api.repo);
    const isHeldBack = (mergeStateOf(before) ?? 'clear') !== 'clear';
    const [comments, reviews, { reading, ...arrival }, branchHead, linkedIssue, rules] = await Promise.all([
      readComments(api, pull.number),
      readSentReviewsSparingly(api, before),
      readOfHead(before),
      pull.isFork
        ? null
        : lists.branchHead(pull.branch).then((head) => head ?? readBranchHead(api, pull.branch)),
      linked === undefined ? null : lists.issue(linked).then((listed) => readIssue(api, linked, listed)),
      pull.state === 'open' ? readRules(pull.base, isHeldBack ? 0 : RULES_MAX_AGE_MS) : undefined,
    ]);
    const [workflows, demands] = await Promise.all([
      reading?.checks.some(({ event, notCi }) => event !== '' && !notCi) || hasWorkflows(),
      readMergeDemands(api, before, rules, reviews),
      access.complete({ pull, comments, ...reviews, linkedIssue }),
    ]);

    api.stopSharing();
    const after = await readPull(api, pull.number);
    if (after === null || !isStill(before, after, api.repo)) return after;
    return {
      repo: api.repo,
      takenAt: api.now(),
      pull: { ...after.pull, author: pull.author },
      mergeable: after.mergeable,
      mergeState: mergeStateOf(after),
      branchHead,
      ...arrival,
      comments,
      ...reviews,
      checks: completeChecks(reading, after, demands),
      hasWorkflows: workflows,
      linkedIssue,
      ...demands,
    };
  }

  return async (number) => {
    let result: Awaited<ReturnType<typeof readAround>> = await readPull(api, number);
    for (let tries = 0; result !== null && !('takenAt' in result); tries++) {
      if (tries === MAX_TRIES)
        throw new OutsideCallError(
          `#${number} was pushed to each time that it was read: try again`,
          'transient',
        );
      result = await readAround(result);
    }
    return result;
  };
}

/** Whether what was read on the strength of `before` holds for `after`. */
function isStill(before: PullReading, after: PullReading, repo: string): boolean {
  const basisOf = ({ pull }: PullReading): string =>
    `${pull.head} ${pull.base} ${closedIssues(pull.body, repo)[0]}`;
  return (
    basisOf(before) === basisOf(after) && (after.mergeState !== 'blocked' || before.mergeState === 'blocked')
  );
}

/** Three or four requests in place of a dozen. What was not read is unknown, so it is never ready. */
export async function readThreadsOnly(
  api: Api,
  access: AccessReader,
  number: number,
): Promise<PullSnapshot | null> {
  const reading = await readPull(api, number);
  if (reading === null) return null;
  const { pull, mergeable } = reading;
  const [comments, reviews] = await Promise.all([
    readComments(api, number),
    readSentReviewsSparingly(api, reading),
  ]);
  await access.complete({ pull, comments, ...reviews, linkedIssue: null });
  const unread = {
    branchHead: null,
    headArrivedAt: null,
    checks: null,
    previousChecks: [],
    hasWorkflows: true,
    linkedIssue: null,
  };
  return { repo: api.repo, takenAt: api.now(), pull, mergeable, comments, ...reviews, ...unread };
}

/** GitHub's own verdict gives away a check of another app, which Actions' jobs do not show. */
function completeChecks(
  reading: ChecksReading | null,
  { mergeState }: PullReading,
  { needsApproval, unresolvedThreads, behindBy, branchRules }: Partial<PullSnapshot>,
): Check[] | null {
  if (reading === null) return null;
  const looksGreen = reading.checks.every(({ state }) => state === 'passed' || state === 'skipped');
  const isExplained =
    (needsApproval ?? branchRules?.requiredApprovals) || unresolvedThreads?.length || behindBy;
  const isDisputed = mergeState === 'unstable' || (mergeState === 'blocked' && !isExplained);
  return reading.isActionsOnly && looksGreen && isDisputed ? null : reading.checks;
}
