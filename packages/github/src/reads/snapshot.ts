import { type Check, closedIssues, OutsideCallError, type PullSnapshot } from '@agent-loop/core/internal';
import * as z from 'zod';
import { type Api, NOT_SERVED } from '../http/api.ts';
import { readFirstPage } from '../http/paging.ts';
import { unless } from '../http/reply.ts';
import { type ChecksReading, isWholeRun, readChecks, readChecksOrFail } from './checks.ts';
import { readComments, readIssue } from './issues.ts';
import { readPull, readSentReviews, readSentReviewsSparingly } from './pulls.ts';
import { readBranchHead } from './repository.ts';
import { type PullReading, text, time } from './shapes.ts';

const MAX_TRIES = 3;

export async function readSnapshot(
  api: Api,
  number: number,
  hasWorkflows: () => Promise<boolean>,
): Promise<PullSnapshot | null> {
  let before = await readPull(api, number);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    if (before === null) return null;
    const { pull } = before;
    const [linked] = closedIssues(pull.body, api.repo);
    const [comments, reviews, checks, branchHead, arrival, linkedIssue, workflows] = await Promise.all([
      readComments(api, number),
      readSentReviews(api, number),
      readChecks(api, pull.head),
      pull.isFork ? null : readBranchHead(api, pull.branch),
      readArrival(api, before),
      linked === undefined ? null : readIssue(api, linked),
      hasWorkflows(),
    ]);

    api.stopSharing();
    const after = await readPull(api, number);
    if (after?.pull.head === pull.head && closedIssues(after.pull.body, api.repo)[0] === linked) {
      return {
        repo: api.repo,
        takenAt: api.now(),
        pull: after.pull,
        mergeable: after.mergeable,
        branchHead,
        ...arrival,
        comments,
        ...reviews,
        checks: completeChecks(checks, after),
        hasWorkflows: workflows,
        linkedIssue,
      };
    }
    before = after;
  }
  throw new OutsideCallError(`#${number} was pushed to each time that it was read: try again`, 'transient');
}

/** Three or four requests in place of a dozen. What was not read is unknown, so it is never ready. */
export async function readThreadsOnly(api: Api, number: number): Promise<PullSnapshot | null> {
  const reading = await readPull(api, number);
  if (reading === null) return null;
  const { pull, mergeable } = reading;
  const [comments, reviews] = await Promise.all([
    readComments(api, number),
    readSentReviewsSparingly(api, reading),
  ]);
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
function completeChecks(reading: ChecksReading | null, { mergeState }: PullReading): Check[] | null {
  if (reading === null) return null;
  const looksGreen = reading.checks.every(({ state }) => state === 'passed' || state === 'skipped');
  const isDisputed = mergeState === 'unstable' || mergeState === 'blocked';
  return reading.isActionsOnly && looksGreen && isDisputed ? null : reading.checks;
}

const activityShape = z.object({ ref: text, before: text, after: text, timestamp: time });

async function readArrival(
  api: Api,
  { pull, headRepo }: PullReading,
): Promise<Pick<PullSnapshot, 'headArrivedAt' | 'previousChecks'>> {
  const unknown = { headArrivedAt: null, previousChecks: [] };
  if (headRepo === null) return unknown;
  const path = pull.isFork ? `/repos/${headRepo}/activity` : 'activity';
  const ref = `refs/heads/${pull.branch}`;
  const page = await api.ifServed(path, () =>
    readFirstPage(api, { path, query: { ref }, item: activityShape }),
  );

  const pushes = (page?.items ?? [])
    .filter((push) => (push.ref === '' || push.ref === ref) && isCommit(push.after))
    .sort((left, right) => right.timestamp - left.timestamp);
  // Only the last push counts. If an earlier one brought this head, the list lacks the push that restored it.
  const push = pushes.find(
    ({ after, timestamp }) => after === pull.head && timestamp === pushes[0]?.timestamp,
  );
  if (push === undefined) return unknown;

  const previous = isCommit(push.before)
    ? await unless([...NOT_SERVED, 422], readChecksOrFail(api, push.before))
    : null;
  return {
    headArrivedAt: push.timestamp,
    previousChecks: previous?.checks.filter((check) => !isWholeRun(check)) ?? [],
  };
}

/** A branch's creation and deletion have zeros on one side. */
function isCommit(sha: string): boolean {
  return /[^0]/.test(sha);
}
