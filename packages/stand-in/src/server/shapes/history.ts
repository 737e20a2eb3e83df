import { timestamp } from '../clock.ts';
import type { CommitRecord, FileChange } from '../git/history.ts';
import type { Json } from '../http/exchange.ts';
import type { PushRecord } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';
import { identity, links, userShape } from './accounts.ts';

export function commitShape(repo: RepoState, commit: CommitRecord): Json {
  const { sha, name, email } = commit;
  const url = `${repo.apiUrl}/commits/${sha}`;
  return {
    sha,
    node_id: `C_${sha}`,
    url,
    ...links(url, 'html comments'),
    author: null,
    committer: null,
    parents: commit.parents.map((parent) => ({ sha: parent, url: `${repo.apiUrl}/commits/${parent}` })),
    commit: {
      url,
      message: commit.message,
      author: { name, email, date: timestamp(commit.authoredAt) },
      committer: { name, email, date: timestamp(commit.committedAt) },
      tree: { sha: commit.tree, url: `${repo.apiUrl}/git/trees/${commit.tree}` },
      comment_count: 0,
    },
  };
}

export function fileChangeShape(repo: RepoState, change: FileChange): Json {
  const { additions, deletions } = change;
  return {
    sha: change.blob,
    filename: change.path,
    status: change.status,
    additions,
    deletions,
    changes: additions + deletions,
    ...links(`${repo.apiUrl}/git/blobs/${change.blob}`, 'blob raw contents'),
  };
}

export function refShape(repo: RepoState, ref: string, sha: string): Json {
  const object = { type: 'commit', sha, url: `${repo.apiUrl}/git/commits/${sha}` };
  return { ref, node_id: `REF_${ref}`, url: `${repo.apiUrl}/git/${encodeURI(ref)}`, object };
}

export function activityShape(repo: RepoState, push: PushRecord): Json {
  return {
    ...identity(push.id),
    ref: `refs/heads/${push.branch}`,
    before: push.before,
    after: push.after,
    timestamp: timestamp(push.at),
    activity_type: push.kind,
    actor: userShape(repo.host, push.author),
  };
}
