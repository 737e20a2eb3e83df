import { type Owner, type Reason, whoseTurn } from '../model/reason.ts';
import { type Role, roleName } from '../model/roles.ts';
import { proofMissing } from '../rules/proof/reasons.ts';
import { verdictsOf } from '../rules/protocol/open-posts.ts';
import { isIssueHeard, voidedApproval } from '../rules/protocol/outsider.ts';
import { isOperators } from '../rules/protocol/post.ts';
import { needsTrial, needsUpdate, updateNeed } from './base/base-need.ts';
import { leadOf } from './bot/lead.ts';
import { isBotsTurn } from './bot/reasons.ts';
import { findHindrance } from './hold-lease.ts';
import { isContribution, isParked, type Job, type OpenPull, threadOf } from './job.ts';
import type { Journal } from './journal.ts';
import type { LaunchRecord } from './launch-records.ts';
import { findRival } from './lease.ts';
import { isInProgress, ownershipOf, wouldLoseRace } from './ownership.ts';
import { listNumbers, stageOfJob } from './proposals.ts';
import { summarise } from './summarise.ts';

/** This many reviews in a row without fewer findings will not converge by themselves. */
const REVIEWS_WITHOUT_PROGRESS = 3;
const CLAIM_RECHECK_MS = 60_000;

/** The reasons that code settles with no model, each with its name in `STEPS`. */
const CODE_STEPS: Readonly<Record<string, string | undefined>> = {
  'gate-not-quoted': 'gate',
  'proof-missing': 'prove',
  'base-untested': 'trial',
};

/** What a job needs next. `run`, `--dry-run` and `status` all ask this. */
export type Need =
  | { kind: 'finish' }
  | { kind: 'parked' }
  | { kind: 'park'; reason: string }
  | { kind: 'turn'; role: Role; task: string; isRequested?: boolean }
  | {
      kind: 'wait';
      on: Owner | 'nobody';
      reason: string;
      /** By the forge's clock. */
      until: number | null;
      /** It is this executor's turn, in the review bot's rounds. */
      isForBot?: true;
      /** `run` takes no turn on it and moves no label. */
      isLeftToPrReview?: true;
      /** The pull request behind which it waits in line. */
      ahead?: number;
    };

export function findNeed(job: Job, journal: Journal): Need {
  const { issue, open, ended } = job;
  const isOver = !open && (issue?.issue.state !== 'open' || ended?.state === 'merged');
  if (isOver) return { kind: 'finish' };
  if (isParked(job)) return { kind: 'parked' };
  if (journal.park !== null) return { kind: 'park', reason: journal.park };
  if (ended && (job.logs.length > 0 || ownershipOf(job).kind === 'ours'))
    return { kind: 'park', reason: closedReason(ended.number) };

  const left = journal.turn === null && leadOf(job)?.need;
  if (left) return left;
  const need = open ? pullNeed(job, open) : issueNeed(job, journal);
  if (need.kind !== 'turn' || journal.turn !== null) return need;
  const hindrance = findHindrance(job, need);
  if (hindrance?.kind === 'rival') return waitForRival(hindrance.launch);
  if (hindrance?.kind === 'unreadable') return wait('operator', hindrance.reason);
  if (['update', ...Object.values(CODE_STEPS)].includes(need.task)) return need;
  const limit = hindrance?.kind === 'limit' ? hindrance.reason : stalemate(job);
  return limit === null ? need : { kind: 'park', reason: limit };
}

export function describeRival({ role }: LaunchRecord): string {
  return `another runner's ${role} is at work`;
}

export function closedReason(pull: number): string {
  return `pull request #${pull} was closed without a merge`;
}

function wait(on: Owner | 'nobody', reason: string, until: number | null = null): Need {
  return { kind: 'wait', on, reason, until };
}

function waitForRival(launch: LaunchRecord): Need {
  return wait(launch.role, describeRival(launch), launch.expires);
}

function issueNeed(job: Job, journal: Journal): Need {
  const { issue, conversation, config, ref, now } = job;
  const stage = stageOfJob(job);
  const voided = voidedApproval(issue, config);
  if (voided) return wait('operator', voided);
  if (!issue || !stage || !isIssueHeard(issue, config))
    return wait(
      'nobody',
      `its author is not trusted; \`agent-loop approve ${ref.number}\` approves its text`,
    );
  const [question] = conversation?.questions ?? [];
  if (question) return wait('operator', `the ${roleName(question.role)}'s question has no reply`);
  if (stage.kind === 'proposed') return wait('operator', stage.reason);
  if (stage.kind === 'split') {
    return job.openParts.length > 0
      ? wait('nobody', `it is split, and waits for ${listNumbers(job.openParts)}`)
      : wait('operator', 'all its parts are done, so it is yours to close');
  }
  const next: Need =
    stage.kind === 'to-split'
      ? { kind: 'turn', role: 'executor', task: 'split', isRequested: true }
      : { kind: 'turn', role: 'executor', task: stage.kind, isRequested: stage.isRequested };
  if (journal.turn) return next;
  if (isInProgress(job)) return orphanedNeed(job) ?? executorsNeed(job, next);
  if (!ref.isPicked) return wait('nobody', 'it is in the queue');
  return wouldLoseRace(job)
    ? wait('executor', 'another executor has just claimed it', now + CLAIM_RECHECK_MS)
    : next;
}

/** A park's comment that lands after the resume voids the claim of work that has begun again. */
function orphanedNeed(job: Job): Need | null {
  if (!job.hasBeenWorkedOn || ownershipOf(job).kind !== 'nobodys') return null;
  const rival = findRival(job.lease, job.run.runner.id, job.now);
  if (rival) return waitForRival(rival.launch);
  const label = job.config.inProgressLabel;
  return wait('operator', `no executor has claimed it; remove the ${label} label to have it picked again`);
}

function executorsNeed(job: Job, need: Need): Need {
  const ownership = ownershipOf(job);
  if (ownership.kind === 'ours') return need;
  if (ownership.kind === 'theirs') {
    const remedy = job.open && ownership.until === null ? `; ${takeOverHint(job)}` : '';
    return wait('executor', `it is another executor's${remedy}`, ownership.until);
  }
  return wait(
    'executor',
    `no executor has claimed it; \`agent-loop run ${job.ref.number}\` hands a pull request to this one`,
  );
}

function takeOverHint(job: Job): string {
  return `\`agent-loop run ${threadOf(job)}\` takes it over`;
}

function pullNeed(job: Job, open: OpenPull): Need {
  if (needsTrial(job)) return { kind: 'turn', role: 'reviewer', task: 'trial' };
  if (needsUpdate(job)) return executorsNeed(job, updateNeed(job, open));
  const turn = turnOf(job, open);
  const all = open.reasons.filter((reason) => reason.owner === turn);
  // Whoever is next gets the verdicts in their brief.
  const owned = all.some(proofMissing) ? all.filter(proofMissing) : all;
  if (turn === 'executor' && isBotsTurn(owned))
    return executorsNeed(job, {
      kind: 'wait',
      on: turn,
      reason: summarise(owned),
      until: null,
      isForBot: true,
    });
  const byCode = owned.every(({ code }) => CODE_STEPS[code]) ? CODE_STEPS[owned[0]?.code ?? ''] : undefined;
  if (turn === 'executor') {
    const isRequested = owned.every((reason) => isOperatorsRequest(reason, open));
    return executorsNeed(job, { kind: 'turn', role: turn, task: byCode ?? 'address', isRequested });
  }
  if (turn === 'qa') return { kind: 'turn', role: turn, task: byCode ?? 'qa' };
  if (turn === 'reviewer') return { kind: 'turn', role: turn, task: byCode ?? 'review' };
  const deadlines = open.reasons.flatMap((reason) => reason.until ?? []);
  return wait(
    turn,
    open.ready ? 'ready for the operator to merge' : summarise(owned),
    deadlines.length > 0 ? Math.min(...deadlines) : null,
  );
}

function isOperatorsRequest({ code }: Reason, { conversation }: OpenPull): boolean {
  if (code !== 'thread-unanswered') return code === 'operator-text-open' || code === 'issue-edited';
  return conversation.threads.every(({ unanswered }) => unanswered.every(isOperators));
}

/** A person's own pull request has no executor to go first, so each of its heads is reviewed at once. */
function turnOf(job: Job, { reasons, conversation, snapshot }: OpenPull): Owner {
  const turn = whoseTurn(reasons);
  if (turn !== 'executor' || snapshot.mergeable === false || ownershipOf(job).kind !== 'nobodys') return turn;
  const next = whoseTurn(reasons.filter((reason) => reason.owner !== 'executor'));
  if (next !== 'qa' && next !== 'reviewer') return turn;
  const hasJudged = verdictsOf(conversation.timeline, next).some(
    ({ commit, marker }) => !marker || commit === snapshot.pull.head,
  );
  return hasJudged ? turn : next;
}

function stalemate(job: Job): string | null {
  const { conversation, period } = job;
  // The operator has asked for each of those reviews.
  if (isContribution(job)) return null;
  for (const { role } of conversation?.findings ?? []) {
    const verdicts = verdictsOf(conversation?.timeline ?? [], role ?? 'reviewer').filter(
      ({ marker }) => marker?.period === period,
    );
    const counts = verdicts.slice(-REVIEWS_WITHOUT_PROGRESS).map(({ marker }) => Number(marker?.count ?? 0));
    const neverFell = counts.every((count, index) => count > 0 && count >= (counts[index - 1] ?? 0));
    if (counts.length === REVIEWS_WITHOUT_PROGRESS && neverFell) {
      return `the ${roleName(role)}'s findings are not shrinking from round to round (${counts.join(', ')})`;
    }
  }
  return null;
}

export function describeNeed(need: Need): string {
  if (need.kind === 'turn') return `${need.role}: ${need.task}`;
  if (need.kind === 'park') return `park it: ${need.reason}`;
  if (need.kind === 'wait') return `wait: ${need.reason}`;
  return need.kind === 'parked' ? 'parked' : 'clear its labels and worktrees';
}
