import * as z from 'zod';
import { changedFiles, commitsBetween } from '../git/history.ts';
import { jsonReply, textReply } from '../http/exchange.ts';
import { inState, ordered, page } from '../http/lists.ts';
import { type Routes, requireWriter } from '../http/route.ts';
import { Refusal } from '../refusal.ts';
import { commitShape, fileChangeShape } from '../shapes/history.ts';
import { listedPullShape, pullShape } from '../shapes/pulls.ts';
import { editIssue } from '../state/issues.ts';
import { mergeStateOf } from '../state/protection.ts';
import { addPull, canMerge, mergePull } from '../state/pulls.ts';
import type { PullRecord } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';

const MAX_LISTED = { commits: 250, files: 3000 };

const newPull = z.object({
  title: z.string(),
  head: z.string(),
  base: z.string(),
  body: z.string().optional(),
  draft: z.boolean().optional(),
});
const mergeRequest = z.object({
  sha: z.string().optional(),
  merge_method: z.enum(['merge', 'squash', 'rebase']).default('merge'),
});

export const pullRoutes: Routes = {
  'GET /pulls': (call) => {
    const { repo, query } = call;
    const pulls = inState(call, repo.pulls())
      .filter((pull) => pull.base === (query.get('base') ?? pull.base))
      .filter((pull) => isFrom(repo, pull, query.get('head') ?? ''));
    const usual = (query.get('sort') ?? 'created') === 'created' ? 'desc' : 'asc';
    return page(call, ordered(call, pulls, usual), listedPullShape);
  },

  'POST /pulls': ({ repo, user, request }) => {
    const wish = newPull.parse(request.body);
    const pull = addPull(repo, user, { ...wish, branch: wish.head.replace(/^[^:]*:/, '') });
    return jsonReply(pullShape(repo, pull, null), 201);
  },

  'GET /pulls/{id}': ({ repo, id, request }) => {
    const pull = repo.pull(id);
    if (request.headers.accept?.includes('diff'))
      return textReply(repo.git.ask('diff', `${pull.baseCommit}...${pull.head}`) ?? '');
    const isKnown = pull.state === 'open' && pull.unknownMergeableReads === 0;
    pull.unknownMergeableReads = Math.max(0, pull.unknownMergeableReads - 1);
    return jsonReply(pullShape(repo, pull, isKnown ? canMerge(repo, pull) : null));
  },

  'PATCH /pulls/{id}': (call) => {
    const pull = call.repo.pull(call.id);
    if (pull.author !== call.user) requireWriter(call);
    editIssue(call.repo, pull, newPull.partial().parse(call.request.body));
    return jsonReply(pullShape(call.repo, pull, null));
  },

  'GET /pulls/{id}/files': (call) => {
    const { baseCommit, head } = call.repo.pull(call.id);
    return page(
      call,
      changedFiles(call.repo.git, baseCommit, head).slice(0, MAX_LISTED.files),
      fileChangeShape,
    );
  },

  'GET /pulls/{id}/commits': (call) => {
    const { baseCommit, head } = call.repo.pull(call.id);
    return page(
      call,
      commitsBetween(call.repo.git, baseCommit, head).slice(0, MAX_LISTED.commits),
      commitShape,
    );
  },

  'PUT /pulls/{id}/merge': (call) => {
    requireWriter(call);
    const { repo, user } = call;
    const wish = mergeRequest.parse(call.request.body ?? {});
    if (['blocked', 'behind'].includes(mergeStateOf(repo, repo.pull(call.id)))) {
      throw new Refusal(405, 'Repository rule violations found');
    }
    const sha = mergePull(repo, repo.pull(call.id), {
      author: user,
      method: wish.merge_method,
      expectedHead: wish.sha,
    });
    return jsonReply({ sha, merged: true, message: 'Pull Request successfully merged' });
  },
};

/** The filter is `owner:branch`. Without the owner it filters nothing. */
function isFrom(repo: RepoState, pull: PullRecord, filter: string): boolean {
  const [owner = '', branch] = filter.split(':');
  if (branch === undefined) return true;
  const headOwner = pull.isFork ? pull.author.login : repo.owner;
  return pull.branch === branch && headOwner.toLowerCase() === owner.toLowerCase();
}
