import { type Owner, type Reason, whoseTurn } from '../../model/reason.ts';
import { type Role, roleName } from '../../model/roles.ts';
import { verdictsOf } from '../../rules/protocol/conversation.ts';
import { includesName, isTrusted } from '../../rules/protocol/trust.ts';
import { findRival } from '../../work/lease.ts';
import { limitReached } from '../../work/limits.ts';
import { isBotsTurn } from '../pr-review/reasons.ts';
import type { Job, Journal } from './journal.ts';
import { isInProgress, ownershipOf, wouldLoseRace } from './ownership.ts';
import type { OpenPull, Situation } from './situation.ts';

/** This many reviews in a row without fewer findings will not converge by themselves. */
const REVIEWS_WITHOUT_PROGRESS = 3;
const CLAIM_RECHECK_MS = 60_000;

/** What an issue needs next. `run`, `--dry-run` and `status` all ask this. */
export type Need =
  | { kind: 'finish' }
  | { kind: 'parked' }
  | { kind: 'park'; reason: string }
  | { kind: 'job'; role: Role; task: Job['task'] }
  /** `until` is by the forge's clock. `isForBot`: it is this executor's turn, in the review bot's rounds. */
  | { kind: 'wait'; on: Owner | 'nobody'; reason: string; until: number | null; isForBot?: true };

export function findNeed(situation: Situation, journal: Journal): Need {
  const { issue, open, ended, logs, desk, now, launches, config } = situation;
  const isOver = !open && (issue?.issue.state !== 'open' || ended?.state === 'merged');
  if (isOver) return { kind: 'finish' };
  if (isParked(situation)) return { kind: 'parked' };
  if (journal.park !== null) return { kind: 'park', reason: journal.park };
  if (ended && (logs.length > 0 || ownershipOf(situation).kind === 'ours'))
    return { kind: 'park', reason: closedReason(ended.number) };

  const need = open ? pullNeed(situation, open) : issueNeed(situation, journal);
  if (need.kind !== 'job' || journal.job !== null) return need;
  const rival = findRival(logs, desk.runner.id, now)?.launch;
  if (rival) return wait(rival.role, `another runner's ${rival.role} is at work`, rival.expires);
  const limit =
    need.task === 'gate' ? null : (limitReached(need.role, launches, config) ?? stalemate(situation));
  return limit === null ? need : { kind: 'park', reason: limit };
}

export function closedReason(pull: number): string {
  return `pull request #${pull} was closed without a merge`;
}

export function isParked({ issue, open, config }: Situation): boolean {
  return [issue?.issue, open?.snapshot.pull].some(
    (item) => item && includesName(item.labels, config.blockedLabel),
  );
}

function wait(on: Owner | 'nobody', reason: string, until: number | null = null): Need {
  return { kind: 'wait', on, reason, until };
}

function issueNeed(situation: Situation, journal: Journal): Need {
  const { issue, conversation, config, subject, now } = situation;
  if (!issue || !isTrusted(issue.issue.author, config)) return wait('nobody', 'its author is not trusted');
  const [question] = conversation?.questions ?? [];
  if (question) return wait('operator', `the ${roleName(question.role)}'s question has no reply`);
  const implement: Need = { kind: 'job', role: 'executor', task: 'implement' };
  if (journal.job) return implement;
  if (isInProgress(situation)) return executorsNeed(situation, implement);
  if (!subject.isPicked) return wait('nobody', 'it is in the queue');
  return wouldLoseRace(situation)
    ? wait('executor', 'another executor has just claimed it', now + CLAIM_RECHECK_MS)
    : implement;
}

function executorsNeed(situation: Situation, job: Need): Need {
  const ownership = ownershipOf(situation);
  if (ownership.kind === 'ours') return job;
  if (ownership.kind === 'theirs') return wait('executor', "it is another executor's", ownership.until);
  return wait(
    'executor',
    `no executor has claimed it; \`agent-loop run ${situation.subject.number}\` hands a pull request to this one`,
  );
}

function pullNeed(situation: Situation, open: OpenPull): Need {
  const turn = turnOf(situation, open);
  const owned = open.reasons.filter((reason) => reason.owner === turn);
  if (turn === 'executor' && isBotsTurn(owned))
    return executorsNeed(situation, {
      kind: 'wait',
      on: turn,
      reason: summarise(owned),
      until: null,
      isForBot: true,
    });
  if (turn === 'executor') return executorsNeed(situation, { kind: 'job', role: turn, task: 'address' });
  if (turn === 'qa') return { kind: 'job', role: turn, task: 'qa' };
  if (turn === 'reviewer')
    return {
      kind: 'job',
      role: turn,
      task: owned.every(({ code }) => code === 'gate-not-quoted') ? 'gate' : 'review',
    };
  const deadlines = open.reasons.flatMap((reason) => reason.until ?? []);
  return wait(
    turn,
    open.ready ? 'ready for the operator to merge' : summarise(owned),
    deadlines.length > 0 ? Math.min(...deadlines) : null,
  );
}

/** A person's own pull request has no executor to go first, so each of its heads is reviewed at once. */
function turnOf(situation: Situation, { reasons, conversation, snapshot }: OpenPull): Owner {
  const turn = whoseTurn(reasons);
  if (turn !== 'executor' || snapshot.mergeable === false || ownershipOf(situation).kind !== 'nobodys')
    return turn;
  const next = whoseTurn(reasons.filter((reason) => reason.owner !== 'executor'));
  if (next !== 'qa' && next !== 'reviewer') return turn;
  const hasJudged = verdictsOf(conversation.timeline, next).some(
    ({ commit, marker }) => !marker || commit === snapshot.pull.head,
  );
  return hasJudged ? turn : next;
}

const REASONS_SHOWN = 3;

export function summarise(reasons: readonly Reason[]): string {
  const more = reasons.length > REASONS_SHOWN ? [`${reasons.length - REASONS_SHOWN} more`] : [];
  return [...reasons.slice(0, REASONS_SHOWN).map((reason) => reason.message), ...more].join('; ');
}

function stalemate({ conversation, period }: Situation): string | null {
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
  if (need.kind === 'job') return `${need.role}: ${need.task}`;
  if (need.kind === 'park') return `park it: ${need.reason}`;
  if (need.kind === 'wait') return `wait: ${need.reason}`;
  return need.kind === 'parked' ? 'parked' : 'clear its labels and worktrees';
}
