import {
  closedIssues,
  type Forge,
  OutsideCallError,
  type Pull,
  type PullSnapshot,
} from '@agent-loop/core/internal';
import type { Api } from '../http/api.ts';
import type { Access } from './access.ts';
import { readBranchRules } from './branch-rules.ts';
import { readChecks } from './checks.ts';
import { readComments, readOpenBlockers } from './issues.ts';
import { watchMergeability } from './mergeability.ts';
import { readPull } from './pulls.ts';
import { readBranchHead } from './repository.ts';
import { listReviews, readInlineComments, sentReviews } from './reviews.ts';
import { arrivalOf, readTimeline } from './timeline.ts';

const MAX_TRIES = 3;

type Talk = Pick<
  PullSnapshot,
  'comments' | 'reviews' | 'inlineComments' | 'headArrivedAt' | 'previousChecks'
>;
type Gates = Pick<PullSnapshot, 'checks' | 'branchRules' | 'behindBy' | 'mergeState' | 'needsApproval'>;

export function createSnapshotReader(
  api: Api,
  access: Access,
  forge: Pick<Forge, 'issue' | 'hasWorkflows'>,
): (number: number) => Promise<PullSnapshot | null> {
  const readSettled = watchMergeability(api);
  const issueOf = ({ body }: Pull): number | undefined => closedIssues(body, api.repo)[0];

  return async (number) => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const before = await readSettled(number);
      if (before === null) return null;
      const { pull } = before;
      const linked = issueOf(pull);
      const [talk, gates, linkedIssue, hasWorkflows] = await Promise.all([
        readTalk(api, pull),
        readGates(api, pull),
        linked === undefined ? null : forge.issue(linked),
        forge.hasWorkflows(),
      ]);

      api.stopSharing();
      const after = await readPull(api, number);
      if (after?.pull.head !== pull.head || issueOf(after.pull) !== linked) continue;
      const isAsJudged = after.baseHead === before.baseHead && after.isMergeable === before.isMergeable;
      if (!isAsJudged && tries === 0) continue;
      await access.vouchFor([after.pull, ...talk.comments, ...talk.reviews, ...talk.inlineComments]);
      const mergeable = isAsJudged ? before.mergeable : null;
      // Gitea reads an open pull request's head from its branch, so that never lags.
      const isOpen = after.pull.state === 'open';
      const branchHead = pull.isFork ? null : isOpen ? pull.head : await readBranchHead(api, pull.branch);
      const rest = { ...talk, ...gates, branchHead, linkedIssue, hasWorkflows };
      return { repo: api.repo, takenAt: api.now(), pull: after.pull, mergeable, ...rest };
    }
    throw new OutsideCallError(`#${number} changed each time that it was read: try again`, 'transient');
  };
}

async function readTalk(api: Api, { number, head }: Pull): Promise<Talk> {
  const [comments, listed] = await Promise.all([readComments(api, number), listReviews(api, number)]);
  // After the reviews, so that it has the sending of each.
  const [timeline, inlineComments] = await Promise.all([
    readTimeline(api, number),
    readInlineComments(api, number, listed),
  ]);
  const arrival = arrivalOf(head, timeline);
  return {
    comments,
    inlineComments,
    reviews: sentReviews(listed, timeline),
    headArrivedAt: arrival?.at ?? null,
    previousChecks: (arrival?.previous ? await readChecks(api, arrival.previous) : null) ?? [],
  };
}

async function readGates(api: Api, pull: Pull): Promise<Gates> {
  const [checks, blockers] = await Promise.all([
    readChecks(api, pull.head),
    readOpenBlockers(api, pull.number),
  ]);
  const verdict = await readBranchRules(api, pull, checks ?? []);
  // Gitea does not merge a pull request that depends on something open.
  return { checks, ...verdict, ...(blockers.length > 0 && { mergeState: 'blocked' }) };
}
