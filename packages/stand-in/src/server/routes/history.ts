import * as z from 'zod';
import { NO_COMMIT } from '../git/bare-repository.ts';
import { ancestry, changedFiles, commitsBetween, mergeBase, readCommit } from '../git/history.ts';
import { emptyReply, type Json, jsonReply, type Reply } from '../http/exchange.ts';
import { page } from '../http/lists.ts';
import { type Call, commitNamed, type Routes, requireWriter } from '../http/route.ts';
import { found, Refusal } from '../refusal.ts';
import { links } from '../shapes/accounts.ts';
import { activityShape, commitShape, fileChangeShape, refShape } from '../shapes/history.ts';
import { moveBranch } from '../state/branches.ts';
import type { PushRecord } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';
import { protectionSummary } from './protection.ts';

export const historyRoutes: Routes = {
  'GET /git/refs?/{name}': (call) => {
    const ref = found(/^(heads|pull)\//.test(call.name) ? `refs/${call.name}` : null);
    return jsonReply(refShape(call.repo, ref, commitNamed(call, ref)));
  },

  'GET /git/matching-refs/{name}': ({ repo, name }) =>
    jsonReply(
      [...repo.branches]
        .filter(([branch]) => `heads/${branch}`.startsWith(name))
        .map(([branch, sha]) => refShape(repo, `refs/heads/${branch}`, sha)),
    ),

  'POST /git/refs': (call) => {
    requireWriter(call);
    const { ref, sha } = z
      .object({ ref: z.string().startsWith('refs/heads/'), sha: z.string() })
      .parse(call.request.body);
    const branch = ref.slice('refs/heads/'.length);
    if (call.repo.branches.has(branch)) throw new Refusal(422, 'Reference already exists');
    moveBranch(call.repo, { branch, after: commitNamed(call, sha), author: call.user });
    return jsonReply(refShape(call.repo, ref, sha), 201);
  },

  'DELETE /git/refs/{name}': (call) => {
    requireWriter(call);
    const { repo } = call;
    const branch = /^heads\/(.+)/.exec(call.name)?.[1] ?? '';
    if (!repo.branches.has(branch)) throw new Refusal(422, 'Reference does not exist');
    if (branch === repo.settings.defaultBranch) throw new Refusal(422, 'Cannot delete the default branch');
    if (repo.protections.has(branch)) throw new Refusal(422, 'Cannot delete this protected branch');
    moveBranch(repo, { branch, after: NO_COMMIT, author: call.user });
    return emptyReply();
  },

  'GET /branches': (call) =>
    page(call, [...call.repo.branches], (repo, [name, sha]) => ({
      name,
      commit: { sha, url: `${repo.apiUrl}/commits/${sha}` },
      protected: repo.protections.has(name),
    })),

  'GET /branches/{name}': ({ repo, name }) => {
    const url = `${repo.apiUrl}/branches/${encodeURI(name)}`;
    return jsonReply({
      name,
      commit: shapeOfCommit(repo, found(repo.branches.get(name))),
      protected: repo.protections.has(name),
      protection: protectionSummary(repo, name),
      protection_url: `${url}/protection`,
      _links: { self: url, html: url },
    });
  },

  'GET /commits': (call) =>
    page(call, ancestry(call.repo.git, commitNamed(call, call.query.get('sha') ?? 'HEAD')), commitShape),

  'GET /commits/{name}': (call) => jsonReply(shapeOfCommit(call.repo, commitNamed(call))),

  'GET /compare/{name}': (call) => {
    const { repo } = call;
    const [baseName = '', headName = ''] = call.name.split('...');
    const base = commitNamed(call, baseName);
    const head = commitNamed(call, headName);
    const ahead = commitsBetween(repo.git, base, head);
    const behind = commitsBetween(repo.git, head, base);
    const url = `${repo.apiUrl}/compare/${base}...${head}`;
    return page(call, ahead, commitShape, (commits) => ({
      url,
      ...links(url, 'html permalink diff patch'),
      base_commit: shapeOfCommit(repo, base),
      merge_base_commit: shapeOfCommit(repo, found(mergeBase(repo.git, base, head))),
      status: comparisonStatus(ahead.length, behind.length),
      ahead_by: ahead.length,
      behind_by: behind.length,
      total_commits: ahead.length,
      commits,
      files: changedFiles(repo.git, base, head).map((change) => fileChangeShape(repo, change)),
    }));
  },

  'GET /activity': (call) => activity(call, call.repo.pushes),
};

export function activity(call: Call, all: PushRecord[]): Reply {
  const branch = call.query.get('ref')?.replace(/^refs\/heads\//, '');
  const kind = call.query.get('activity_type');
  const pushes = all.filter(
    (push) => push.branch === (branch ?? push.branch) && push.kind === (kind ?? push.kind),
  );
  return page(call, call.query.get('direction') === 'asc' ? pushes : pushes.reverse(), activityShape);
}

function shapeOfCommit(repo: RepoState, commit: string): Json {
  return commitShape(repo, found(readCommit(repo.git, commit)));
}

function comparisonStatus(ahead: number, behind: number): string {
  if (ahead > 0) return behind > 0 ? 'diverged' : 'ahead';
  return behind > 0 ? 'behind' : 'identical';
}
