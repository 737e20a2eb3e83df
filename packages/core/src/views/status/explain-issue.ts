import type { Forge } from '../../ports/forge.ts';
import { isIssueHeard } from '../../rules/protocol/outsider.ts';
import type { Explanation } from '../../rules/readiness/explanation.ts';
import { BLANK_JOURNAL } from '../../work/journal.ts';
import { describeNeed, findNeed } from '../../work/need.ts';
import { stageOfJob } from '../../work/proposals.ts';
import { issueItem } from './issue-item.ts';
import { type Onlooker, readAsOnlooker } from './read-status.ts';

/** What `explain` says of an issue that has no pull request yet. Null when no loop has it. */
export async function explainIssue(
  forge: Forge,
  onlooker: Onlooker,
  number: number,
): Promise<Explanation | null> {
  const job = await readAsOnlooker(forge, onlooker, { number, pull: null });
  if (job.issue === null || job.open !== null) return null;
  const need = findNeed(job, BLANK_JOURNAL);
  const item = issueItem(job, need);
  const isUnheard = need.kind === 'wait' && !isIssueHeard(job.issue, job.config);
  if (item === null && !isUnheard) return null;
  const { turn = 'operator', message = describeNeed(need) } = item ?? {};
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
