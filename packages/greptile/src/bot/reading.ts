import { type BotReading, type PullSnapshot, shortSha } from '@agent-loop/core/internal';
import { type Activity, activityOf, countIn, isComplete, type Said, saidOfKind } from './activity.ts';
import { findingsOf } from './findings.ts';
import type { Summary } from './summary.ts';

export function readGreptile(snapshot: PullSnapshot): BotReading {
  if (snapshot.checks === null) return { kind: 'unknown', reason: 'the checks cannot be read' };
  const activity = activityOf(snapshot);
  const { run } = activity;
  if (run?.state === 'pending') return { kind: 'running', since: run.startedAt };

  const summaries = saidOfKind(activity, 'summary');
  const ofHead = summaries.filter((summary) => doubtAbout(summary, activity) === null);
  // Anyone can get the bot to chat, and an answer that quotes a score names no commit.
  const current =
    ofHead.find(
      ({ what, commit, place }) => place !== 'description' && (what.reviewedSha ?? commit) !== null,
    ) ?? ofHead[0];
  const refusal = refusalOf(activity, snapshot.headArrivedAt);
  // A review can crash after its summary and before its findings.
  const isCutShort = refusal?.kind === 'error' && !isComplete(run);
  if (current && !isCutShort) return fromSummary(current, activity);
  if (refusal) return refusal;

  const scoreless = withoutSummary(activity, summaries.length > 0);
  if (scoreless) return scoreless;
  if (run && !isComplete(run)) return { kind: 'error', id: `run-${run.id}`, at: run.completedAt ?? 0 };
  const doubt = summaries[0] && doubtAbout(summaries[0], activity);
  if (doubt) return noVerdict(doubt, activity);
  const isUnknownFormat = run !== null || activity.said.some(({ what }) => what.kind === 'reply');
  const reason = isUnknownFormat
    ? 'nothing that it wrote holds a score or a summary'
    : 'it has not reviewed this commit';
  return noVerdict(reason, activity);
}

function noVerdict(reason: string, { run }: Activity): BotReading {
  return { kind: 'no-verdict', reason, finishedAt: (isComplete(run) && run?.completedAt) || undefined };
}

/** Why a summary is not known to be about the head; null when it is. */
function doubtAbout({ what, place, at, commit }: Said<Summary>, { head, run }: Activity): string | null {
  const named = what.reviewedSha ?? commit;
  if (named !== null && !head.startsWith(named)) return `its summary is for ${shortSha(named)}`;
  if (place === 'description' && !isComplete(run)) {
    return 'its summary is in the description, which the author can edit, and no finished check run confirms it';
  }
  const isAfterRun = isComplete(run) && (run?.startedAt ?? Number.POSITIVE_INFINITY) <= at;
  return named !== null || isAfterRun
    ? null
    : 'its summary names no commit, and no finished check run ties it to this one';
}

function fromSummary({ what, at }: Said<Summary>, activity: Activity): BotReading {
  if (what.isScoreUnreadable)
    return { kind: 'unreadable', reason: 'the score in its summary cannot be read' };
  return verdict(activity, what, at);
}

/** A review with no summary counts by its findings, or when the bot says outright that it has none. */
function withoutSummary(activity: Activity, hasOtherSummary: boolean): BotReading | null {
  const { head, run, said, threads } = activity;
  const reviews = said.filter(({ commit }) => commit === head);
  const raised = [
    ...threads.filter(({ commit }) => commit === head).map(({ createdAt }) => createdAt),
    ...reviews
      .filter(({ what }) => what.kind === 'outside_diff' && what.findings.length > 0)
      .map(({ at }) => at),
  ];
  if (raised.length > 0) return verdict(activity, null, Math.max(...raised));

  // A summary for another commit, or words that we do not know, may hold the score that we are missing.
  if (hasOtherSummary || said.some(({ what }) => what.kind === 'reply')) return null;
  const tally = reviews.find(({ what }) => what.kind === 'tally' && what.commentCount === 0);
  if (tally) return verdict(activity, null, tally.at);
  return run?.detail === 'SUCCESS' && countIn(run) === 0
    ? verdict(activity, null, run.completedAt ?? 0)
    : null;
}

function verdict(activity: Activity, summary: Summary | null, at: number): BotReading {
  const { head, run } = activity;
  const findings = findingsOf(activity, summary);
  const isShort = findings.length < (countIn(run) ?? 0);
  const score = summary?.score ?? null;
  if (score === null && findings.length === 0 && isShort) {
    return noVerdict(
      'it gave no score, and the findings that its check run counts cannot be found',
      activity,
    );
  }
  const lacksThreads = summary?.listed.some(
    ({ thread }) => thread !== null && !activity.threads.some(({ id }) => id === thread),
  );
  const mayGrow = !isComplete(run) || isShort || lacksThreads === true;
  return { kind: 'verdict', commit: head, score, findings, summary: summary?.text ?? '', at, mayGrow };
}

/** The newest notice, unless a review or a push has overtaken it. Lack of credit outlasts a push. */
function refusalOf({ said, run, head }: Activity, headArrivedAt: number | null): BotReading | null {
  const notice = said.find(({ what }) => ['skipped', 'quota', 'error'].includes(what.kind));
  if (!notice) return null;
  const { what, at, id, commit } = notice;
  const isOvertaken = said.some(
    (item) => item.what.kind === 'summary' && item.place !== 'description' && item.at > at,
  );
  if (isOvertaken || (isComplete(run) && (run?.startedAt ?? 0) > at)) return null;
  if (what.kind === 'quota') return { kind: 'out-of-credit', reason: what.why, at };
  if (commit === null ? at < (headArrivedAt ?? 0) : commit !== head) return null;
  if (what.kind === 'skipped') return { kind: 'skipped', reason: what.why, at };
  return { kind: 'error', id: run ? `run-${run.id}-notice-${id}` : `notice-${id}-${at}`, at };
}
