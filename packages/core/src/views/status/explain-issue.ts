import type { Forge } from '../../ports/forge.ts';
import type { Config } from '../../rules/config/config.ts';
import { isIssueHeard } from '../../rules/protocol/outsider.ts';
import type { Explanation } from '../../rules/readiness/explanation.ts';
import { readJobQueue } from '../../work/approved-issues.ts';
import { BLANK_JOURNAL } from '../../work/journal.ts';
import { findNeed } from '../../work/need.ts';
import { stageOfJob } from '../../work/proposals.ts';
import { issueItem } from './issue-item.ts';
import { type Onlooker, readAsOnlooker } from './read-status.ts';
import type { StatusItem } from './status.ts';

type Standing = Pick<StatusItem, 'turn' | 'message'>;

/**
 * What `explain` says of an issue, or the number of its open pull request, which is explained instead.
 * Null when there is no such issue.
 */
export async function explainIssue(
  forge: Forge,
  onlooker: Onlooker,
  number: number,
): Promise<Explanation | number | null> {
  const job = await readAsOnlooker(forge, onlooker, { number, pull: null });
  if (job.issue === null) return null;
  if (job.open !== null) return job.open.snapshot.pull.number;
  const need = findNeed(job, BLANK_JOURNAL);
  const isUnheard = need.kind === 'wait' && !isIssueHeard(job.issue, job.config);
  const unheard: Standing | null = isUnheard ? { turn: 'operator', message: need.reason } : null;
  const standing = issueItem(job, need) ?? unheard ?? (await standingInQueue(forge, job.config, number));
  if (typeof standing === 'number') return standing;
  const { turn, message } = standing;
  const stage = stageOfJob(job);
  const waiting = stage?.kind === 'proposed' ? `${stage.post.marker?.kind}-proposed` : 'no-pull-request';
  const code = isUnheard ? 'issue-not-approved' : stage?.kind === 'split' ? 'split' : waiting;
  const { title } = job.issue.issue;
  return {
    repo: onlooker.repo,
    number,
    title,
    head: '',
    ready: false,
    turn,
    reasons: [{ code, message, owner: turn }],
    notes: [],
    proof: [],
    unguarded: [],
    changedExpectations: [],
    untriedHunks: 0,
  };
}

/** For an issue that no loop has: what holds it back, or somebody's pull request that closes it. */
async function standingInQueue(forge: Forge, config: Config, number: number): Promise<Standing | number> {
  const { startable, held } = await readJobQueue(forge, config);
  if (startable.some((issue) => issue.number === number))
    return { turn: 'executor', message: 'it is in the queue of `agent-loop run`' };
  const reason = held.find(({ issue }) => issue.number === number)?.reason;
  if (reason === undefined) return { turn: 'operator', message: 'it is closed' };
  if (reason.code === 'open-pull') return reason.pull;
  const clearsByItself = reason.code === 'dependency' || reason.code === 'sub-issues';
  return { turn: clearsByItself ? 'wait' : 'operator', message: `held back: ${reason.message}` };
}
