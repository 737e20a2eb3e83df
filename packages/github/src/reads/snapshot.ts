import { type Check, closedIssues, OutsideCallError, type PullSnapshot } from '@agent-loop/core/internal';
import { type Api, nullIfRefused } from '../http/api.ts';
import type { AccessReader } from './access.ts';
import { readBranchRules } from './branch-rules.ts';
import type { ChecksReading } from './checks.ts';
import { createGuesses, type Guess, wasRight } from './guesses.ts';
import { createHeadReader } from './head.ts';
import { readComments, readIssue } from './issues.ts';
import { mergeStateOf, readMergeDemands } from './merge-demands.ts';
import { readPull, readSentReviewsSparingly } from './pulls.ts';
import { remembered } from './remember.ts';
import { readBranchHead } from './repository.ts';
import type { PullReading } from './shapes.ts';
import type { SharedLists } from './shared-lists.ts';

const MAX_TRIES = 3;
/** While GitHub itself finds nothing in the way of a merge. Otherwise the rules are read afresh. */
const RULES_MAX_AGE_MS = 60_000;

export function createSnapshotReader(
  api: Api,
  lists: SharedLists,
  access: AccessReader,
  hasWorkflows: () => Promise<boolean>,
): (number: number) => Promise<PullSnapshot | null> {
  const readRules = remembered(api.clock, (branch) => readBranchRules(api, branch));
  const readOfHead = createHeadReader(api, lists);
  const guesses = createGuesses();

  async function readAround(before: PullReading, guess?: Guess): Promise<PullSnapshot | PullReading | null> {
    const { pull } = before;
    const [linked] = closedIssues(pull.body, api.repo);
    const isHeldBack = (mergeStateOf(before) ?? 'clear') !== 'clear';
    const [comments, reviews, { reading, previousHead, ...arrival }, branchHead, linkedIssue, rules] =
      await Promise.all([
        readComments(api, pull.number),
        readSentReviewsSparingly(api, before),
        readOfHead(before, guess?.previousHead),
        pull.isFork
          ? null
          : lists.branchHead(pull.branch).then((head) => head ?? readBranchHead(api, pull.branch)),
        linked === undefined
          ? null
          : lists.issue(linked).then((listed) => readIssue(api, linked, listed, guess?.hasIssue)),
        pull.state === 'open' ? readRules(pull.base, isHeldBack ? 0 : RULES_MAX_AGE_MS) : undefined,
      ]);
    const [workflows, demands] = await Promise.all([
      reading?.checks.some(({ event, notCi }) => event !== '' && !notCi) || hasWorkflows(),
      readMergeDemands(api, before, rules, reviews),
      access.complete({ pull, comments, ...reviews, linkedIssue }),
    ]);

    api.stopSharing();
    const after = await readPull(api, pull.number);
    if (after === null || !isStill(before, after, api.repo) || (guess && !wasRight(guess, after)))
      return after;
    guesses.keep(after, { previousHead, hasIssue: linkedIssue !== null });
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
    const guess = guesses.take(number);
    const guessed = guess && (await readAround(structuredClone(guess.reading), guess).catch(nullIfRefused));
    let result = guessed ?? (await readPull(api, number));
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
