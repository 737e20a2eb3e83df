import {
  type Changes,
  closedIssues,
  type Forge,
  type Issue,
  type IssueSnapshot,
  includesName,
  type Pull,
  type PullSnapshot,
} from '@agent-loop/core/internal';
import { applyEffect } from './effects.ts';
import { issueWrites } from './issue-writes.ts';
import { commitsBehind, protectionOf } from './protection.ts';
import type { MemoryRepo } from './repo.ts';
import { postReviewOnce } from './reviews.ts';
import { authorNamed, type PullRecord, type RepoState, refOf } from './state.ts';

const RECENTLY_CLOSED = 100;

/** The forge port over a repository in memory. Each call is atomic. */
export function memoryForge(repo: MemoryRepo, login: string): Forge {
  const { state } = repo;
  let cursor: number | null = null;

  const issues = (test: (issue: Issue) => boolean): Issue[] =>
    state
      .issues()
      .map(({ item, subIssues }) => {
        const openSubIssues = subIssues.filter((number) => isOpen(state.record(number).item)).length;
        return openSubIssues > 0 ? { ...item, openSubIssues } : item;
      })
      .filter(test);
  const pullRecord = (number: number): PullRecord | null => {
    const record = state.records[number - 1];
    return record?.kind === 'pull' ? record : null;
  };
  const isOpen = (item: Issue | Pull | undefined): boolean => item?.state === 'open';

  return {
    repository: async () => state.repository,
    viewer: async () => (login.endsWith('[bot]') ? null : login),
    now: () => state.clock.now(),
    quota: () => null,
    async changes() {
      const changes = changesAfter(state, cursor);
      cursor = state.changed.length;
      return changes;
    },
    changesSince: async (bookmark) => ({
      ...changesAfter(state, /^\d+$/.test(bookmark ?? '') ? Number(bookmark) : null),
      bookmark: String(state.changed.length),
    }),

    branchHead: async (branch) => state.head(branch),
    isProtected: async (branch) => state.protections.has(branch),
    canWrite: async (name) => authorNamed(name)?.canWrite ?? null,
    file: async (path) => state.files()[path] ?? null,
    filesUnder: async (folder) => filesUnder(state, folder),
    hasWorkflows: async () => hasWorkflows(state),
    labels: async () => [...state.labels],
    openMilestones: async () => [...state.milestones],

    openIssues: async () => issues(isOpen),
    closedIssuesLabelled: async (label) =>
      issues((issue) => !isOpen(issue) && includesName(issue.labels, label)),
    issue: async (number) => issueSnapshot(state, number),
    async stateOf(number) {
      const item = state.records[number - 1]?.item;
      if (item === undefined) return null;
      return isOpen(item) ? 'open' : 'closed';
    },
    async openBlockers(issue) {
      const record = state.records[issue - 1];
      const blockers = record?.kind === 'issue' ? record.blockedBy : [];
      return blockers.filter((number) => isOpen(state.records[number - 1]?.item));
    },

    openPulls: async () => repo.pulls().filter(isOpen),
    recentlyClosedPulls: async () =>
      repo
        .pulls()
        .filter((pull) => !isOpen(pull))
        .sort((left, right) => right.updatedAt - left.updatedAt || right.number - left.number)
        .slice(0, RECENTLY_CLOSED),
    pullsFrom: async (branch) => repo.pullsFrom(branch),
    pull: async (number) => pullRecord(number)?.item ?? null,
    async snapshot(number) {
      const record = pullRecord(number);
      if (record === null) return null;
      const snapshot = snapshotOf(state, number);
      record.unknownMergeableReads = Math.max(record.unknownMergeableReads - 1, 0);
      return snapshot;
    },
    checks: async (commit) => (state.shows.checks ? repo.checks(commit) : null),
    checkLog: async ({ id }) => state.logs.get(id) ?? null,
    commitsBehind: async (commit, base) => commitsBehind(state, commit, base),

    apply: async (effect) => applyEffect(repo, effect, login),
    ...issueWrites(repo, login),
    postReview: async (pull, review) => postReviewOnce(state, pull, review, login),
    resolveThread: async (pull, thread) => repo.resolveThread(pull, thread),
  };
}

/** As on GitHub, a check that starts or ends is not a change. */
function changesAfter({ changed }: RepoState, cursor: number | null): Changes {
  if (cursor === null) return { isUnknown: true, numbers: [], defaultBranchMoved: false };
  const numbers = new Set(changed.slice(cursor));
  const defaultBranchMoved = numbers.delete(0);
  return { isUnknown: false, numbers: [...numbers].sort((left, right) => left - right), defaultBranchMoved };
}

function filesUnder(state: RepoState, folder: string): string[] {
  const prefix = `${folder.replace(/\/$/, '')}/`;
  const files = state.files();
  return Object.keys(files)
    .filter((path) => path.startsWith(prefix) && files[path] !== null)
    .sort();
}

function hasWorkflows(state: RepoState): boolean {
  return filesUnder(state, '.github/workflows').some((path) => /\.ya?ml$/.test(path));
}

function issueSnapshot(state: RepoState, number: number): IssueSnapshot | null {
  const record = state.records[number - 1];
  return record?.kind === 'issue' ? { issue: record.item, comments: [...record.comments] } : null;
}

/** What the port would read now. It changes nothing, so an invariant may call it at any point. */
export function snapshotOf(state: RepoState, number: number): PullSnapshot {
  const record = state.pull(number);
  const { item: pull, drafts } = record;
  const lastPush = state.branches.get(refOf(pull));
  const arrival = state.shows.arrivals && lastPush?.after === pull.head ? lastPush : undefined;
  const [linked] = closedIssues(pull.body, state.repository.name);
  const isKnown = pull.state === 'open' && record.unknownMergeableReads === 0;
  return {
    repo: state.repository.name,
    takenAt: state.clock.now(),
    pull,
    mergeable: isKnown ? state.canMerge(record) : null,
    branchHead: pull.isFork ? null : (lastPush?.after ?? null),
    headArrivedAt: arrival?.at ?? null,
    comments: [...record.comments],
    reviews: record.reviews.filter(({ id }) => !drafts.has(id)),
    inlineComments: record.inlineComments.filter(({ reviewId }) => !drafts.has(reviewId ?? 0)),
    checks: state.shows.checks ? (state.checks.get(pull.head) ?? []) : null,
    previousChecks: (state.shows.checks && state.checks.get(arrival?.before ?? '')) || [],
    hasWorkflows: hasWorkflows(state),
    linkedIssue: linked === undefined ? null : issueSnapshot(state, linked),
    ...protectionOf(state, record),
  };
}
