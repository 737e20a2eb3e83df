import { KNOWN_BOTS } from '../../model/products.ts';
import { deadlineAfter, type Moment, type Reason, waitFor } from '../../model/reason.ts';
import type { Check, PullSnapshot } from '../../model/snapshot.ts';
import type { Config } from '../config/config.ts';
import type { Conversation } from '../protocol/conversation.ts';
import { includesName } from '../protocol/trust.ts';
import { oneLine } from '../text/characters.ts';
import { clip } from '../text/excerpts.ts';

const MAX_WORDS_LENGTH = 300;
const CI_LIMIT_MS = 2 * 60 * 60_000;
const RERUN_START_LIMIT_MS = 5 * 60_000;

const REVIEW_BOT_APPS = KNOWN_BOTS.flatMap(({ apps }) => apps);
const REVIEW_BOT_CHECKS = KNOWN_BOTS.flatMap(({ checks }) => checks);

export interface Ci {
  /** `none`: the head has no CI and none is expected any more. */
  state: 'green' | 'none' | 'pending' | 'failing' | 'unknown';
  /** The newest run of each check. */
  checks: Check[];
  reasons: Reason[];
}

function isReviewBots(check: Check): boolean {
  return (
    includesName(REVIEW_BOT_APPS, check.app) ||
    (check.workflow === '' && includesName(REVIEW_BOT_CHECKS, check.name))
  );
}

function identityOf({ source, app, workflow, event, name }: Check): string {
  return JSON.stringify([source, app, workflow, event, source === 'status' ? name.toLowerCase() : name]);
}

/** The newest run of each check that is the project's CI. */
function projectChecks(checks: readonly Check[]): Check[] {
  return newestRuns(checks).filter((check) => !check.notCi && !isReviewBots(check));
}

/** The same without jobs that never started, which say nothing of the code and are no agent's to mend. */
export function currentChecks(checks: readonly Check[]): Check[] {
  return projectChecks(checks).filter((check) => !check.neverStarted);
}

function newestRuns(checks: readonly Check[]): Check[] {
  const byAge = checks.toSorted((left, right) => left.id - right.id);
  return [...new Map(byAge.map((check) => [identityOf(check), check])).values()];
}

/** What a marker names to say that the executor has seen this run fail. */
export function keyOfCheck(check: Check): string {
  return `${check.source}:${check.id}`;
}

/** The later of the head's arrival and the pull request's opening. */
export function headSince({ pull, headArrivedAt }: PullSnapshot, { timeline }: Conversation): number {
  // With no arrival time, the head was there by the first post that names it, and by the last update.
  const firstMention = timeline.find((post) => post.commit !== null && pull.head.startsWith(post.commit));
  return Math.max(pull.createdAt, headArrivedAt ?? firstMention?.createdAt ?? pull.updatedAt);
}

/** When the last check of the head finished, or else when the head came. */
export function checksEndedAt({
  snapshot,
  conversation,
}: {
  snapshot: PullSnapshot;
  conversation: Conversation;
}): number {
  const ends = (snapshot.checks ?? []).map(({ completedAt }) => completedAt ?? 0);
  return Math.max(headSince(snapshot, conversation), ...ends);
}

export function judgeCi(
  snapshot: PullSnapshot,
  conversation: Conversation,
  config: Config,
  moment: Moment,
): Ci {
  if (snapshot.checks === null) {
    const message = 'the checks cannot be read; give the token read access to checks, statuses and Actions';
    return { state: 'unknown', checks: [], reasons: [{ code: 'ci-unreadable', message, owner: 'operator' }] };
  }
  const checks = currentChecks(snapshot.checks);
  const since = headSince(snapshot, conversation);
  const failing = checks
    .filter((check) => check.state === 'failed')
    .map((check) => failure(check, conversation, moment));
  const unstarted = projectChecks(snapshot.checks).flatMap(neverStarted);
  const running = checks
    .filter((check) => check.state === 'pending')
    .map((check) =>
      waitFor(
        { code: 'ci-pending', message: `${check.name} is still running` },
        Math.max(since, check.startedAt ?? 0),
        CI_LIMIT_MS,
        moment,
      ),
    );
  if (failing.length > 0)
    return { state: 'failing', checks, reasons: [...failing, ...unstarted, ...running] };
  const unfinished = [...unstarted, ...running];
  if (unfinished.length > 0) return { state: 'pending', checks, reasons: unfinished };

  const hasPassed = checks.some((check) => check.state === 'passed');
  const required = missingChecks(snapshot, config);
  const graceEnd = deadlineAfter(since, config.ciGraceMs, moment.gaps);
  const awaited = [...required, ...notBackYet(snapshot.previousChecks, checks)];
  if (config.ciGraceMs > 0 && moment.now < graceEnd && (!hasPassed || awaited.length > 0)) {
    const message =
      awaited.length > 0
        ? `${[...new Set(awaited)].join(', ')} has not reported yet`
        : 'no check has reported yet';
    const code = required.length > 0 ? 'required-check-missing' : 'ci-not-started';
    return { state: 'pending', checks, reasons: [{ code, message, owner: 'wait', until: graceEnd }] };
  }
  if (required.length > 0) {
    const message = `the required check ${required.join(', ')} has not passed`;
    return {
      state: 'pending',
      checks,
      reasons: [{ code: 'required-check-missing', message, owner: 'operator' }],
    };
  }
  if (checks.length === 0 && snapshot.hasWorkflows && config.gate === null) {
    const message = 'the repository has workflows, but none ran on the head; start one, or set `gate`';
    return { state: 'pending', checks, reasons: [{ code: 'ci-missing', message, owner: 'operator' }] };
  }
  return { state: hasPassed ? 'green' : 'none', checks, reasons: [] };
}

function failure(check: Check, { answered, timeline }: Conversation, moment: Moment): Reason {
  const key = keyOfCheck(check);
  if (!answered.has(key)) return { code: 'ci-failing', message: `${check.name} failed`, owner: 'executor' };
  const rerun = timeline.find(({ marker }) => Array.isArray(marker?.reruns) && marker.reruns.includes(key));
  if (rerun) {
    const reason = { code: 'ci-failing', message: `${check.name} failed and is waiting for its rerun` };
    return waitFor(reason, rerun.createdAt, RERUN_START_LIMIT_MS, moment);
  }
  return {
    code: 'ci-failing',
    message: `${check.name} failed, and the executor pushed no fix`,
    owner: 'operator',
  };
}

function neverStarted({ name, neverStarted: cause, summary }: Check): Reason[] {
  if (!cause) return [];
  const words = summary.trim() === '' ? '' : ` (${clip(oneLine(summary), MAX_WORDS_LENGTH)})`;
  const message =
    cause === 'approval'
      ? `${name} waits for your approval${words}: let it start, on the pull request's page`
      : `${name} never started${words}: remove the cause, and run it again`;
  return [{ code: 'ci-cannot-start', message, owner: 'operator' }];
}

/** A check that is not CI can still be required. The block demands a pass, where the forge accepts a skip. */
function missingChecks({ checks, branchRules }: PullSnapshot, config: Config): string[] {
  const runs = newestRuns(checks ?? []);
  const lacks = (name: string, ...states: Check['state'][]): boolean =>
    !runs.some(
      (run) =>
        states.includes(run.state) &&
        includesName(
          [run.name, `${run.workflow} / ${run.name}`, `${run.workflow} / ${run.name} (${run.event})`],
          name,
        ),
    );
  const missing = [
    ...config.requiredChecks.filter((name) => lacks(name, 'passed')),
    ...(branchRules?.requiredChecks ?? []).filter((name) => lacks(name, 'passed', 'skipped')),
  ];
  return [...new Set(missing)];
}

function notBackYet(previous: Check[], checks: Check[]): string[] {
  const present = new Set(checks.map(identityOf));
  return projectChecks(previous)
    .filter((check) => !present.has(identityOf(check)))
    .map((check) => check.name);
}
