import { timestamp, timestampOrNull } from '../clock.ts';
import { readFile } from '../git/history.ts';
import type { Json } from '../http/exchange.ts';
import { mergeStateOf } from '../state/protection.ts';
import { sizeOf } from '../state/pulls.ts';
import type { InlineCommentRecord, PullRecord, ReviewRecord } from '../state/records.ts';
import type { RepoState } from '../state/repo-state.ts';
import type { User } from '../users.ts';
import { filled, identity, links, repoShape, userShape } from './accounts.ts';
import { itemShape, postShape, webUrlOf } from './issues.ts';

/** A pull request as lists show it: with no word on whether it can merge. */
export function listedPullShape(repo: RepoState, pull: PullRecord): Json {
  const url = `${repo.apiUrl}/pulls/${pull.number}`;
  return {
    ...itemShape(repo, pull),
    url,
    ...links(url, 'diff patch commits review_comments review_comment comments statuses'),
    issue_url: `${repo.apiUrl}/issues/${pull.number}`,
    draft: pull.isDraft,
    merged_at: timestampOrNull(pull.merge?.at ?? null),
    merge_commit_sha: pull.merge?.commit ?? null,
    auto_merge: null,
    head: sideShape(repo, pull.branch, pull.head, pull.isFork ? pull.author : undefined),
    base: sideShape(repo, pull.base, pull.baseCommit),
    _links: filled('self html issue comments review_comments review_comment commits statuses', { href: url }),
  };
}

export function pullShape(repo: RepoState, pull: PullRecord, mergeable: boolean | null): Json {
  const size = sizeOf(repo, pull);
  const unmergeable = mergeable === null ? 'unknown' : 'dirty';
  return {
    ...listedPullShape(repo, pull),
    merged: pull.merge !== null,
    merged_by: pull.merge && userShape(repo.host, pull.merge.by),
    mergeable,
    mergeable_state: mergeable ? mergeStateOf(repo, pull) : unmergeable,
    maintainer_can_modify: false,
    comments: pull.comments.length,
    review_comments: pull.inlineComments.filter((comment) => comment.review.state !== 'PENDING').length,
    commits: size.commits,
    additions: size.additions,
    deletions: size.deletions,
    changed_files: size.files,
  };
}

function sideShape(repo: RepoState, ref: string, sha: string, forkOwner?: User): Json {
  const owner = forkOwner ?? repo.host.users.named(repo.owner);
  return {
    label: `${owner.login}:${ref}`,
    ref,
    sha,
    user: userShape(repo.host, owner),
    repo: repoShape(repo, forkOwner),
  };
}

export function reviewShape(repo: RepoState, review: ReviewRecord): Json {
  return {
    ...identity(review.id),
    ...pullLinks(repo, review.number, `pullrequestreview-${review.id}`),
    user: userShape(repo.host, review.author),
    author_association: review.author.association,
    body: review.body,
    state: review.state,
    commit_id: review.commit,
    submitted_at: review.state === 'PENDING' ? undefined : timestamp(review.updatedAt),
  };
}

/** A comment follows the head until its file changes. Then it is outdated and has no current line. */
export function inlineCommentShape(repo: RepoState, comment: InlineCommentRecord): Json {
  const { head } = repo.pull(comment.number);
  const textAt = (commit: string): string | null => readFile(repo.git, commit, comment.path);
  const isCurrent = head === comment.commit || textAt(head) === textAt(comment.commit);
  return {
    ...postShape(repo, comment),
    ...pullLinks(repo, comment.number, `discussion_r${comment.id}`),
    url: `${repo.apiUrl}/pulls/comments/${comment.id}`,
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment.inReplyTo ?? undefined,
    path: comment.path,
    diff_hunk: `@@ -${comment.line} +${comment.line} @@`,
    commit_id: isCurrent ? head : comment.commit,
    original_commit_id: comment.commit,
    line: isCurrent ? comment.line : undefined,
    original_line: comment.line,
    start_line: isCurrent ? comment.startLine : null,
    original_start_line: comment.startLine,
    side: comment.side,
    subject_type: 'line',
  };
}

function pullLinks(repo: RepoState, number: number, anchor: string): Json {
  const html = `${webUrlOf(repo, number)}#${anchor}`;
  const pull = `${repo.apiUrl}/pulls/${number}`;
  const hrefs = { self: { href: html }, html: { href: html }, pull_request: { href: pull } };
  return { html_url: html, pull_request_url: pull, _links: hrefs };
}
