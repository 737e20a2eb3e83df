import {
  type Check,
  type Clock,
  type Comment,
  type Forge,
  type Issue,
  includesName,
  type Pull,
  type Repository,
  type Review,
} from '@agent-loop/core/internal';
import { type NewCheck, type NewStatus, setCheck, setStatus } from './checks.ts';
import type { Files } from './commits.ts';
import { memoryForge } from './forge.ts';
import * as posts from './posts.ts';
import type { Protection } from './protection.ts';
import { authorNamed, RepoState, refOf, refusal } from './state.ts';

export interface NewIssue extends posts.Actor {
  title: string;
  body?: string;
  labels?: string[];
  /** A title. The milestone is created if it is new. */
  milestone?: string;
  blockedBy?: number[];
  subIssues?: number[];
  /** Logins. */
  assignees?: string[];
}

export interface NewPull extends Partial<NewIssue> {
  /** A new one gets a commit. */
  branch?: string;
  base?: string;
  draft?: boolean;
  fork?: boolean;
}

export interface PushOptions {
  /** Replaces the branch with one commit on the default branch. */
  force?: boolean;
  /** A branch that the commit merges in. */
  merge?: string;
}

/** One repository in memory, as its people and its CI use it. The methods are named as the stand-in's are. */
export class MemoryRepo {
  readonly state: RepoState;

  constructor(clock: Pick<Clock, 'now'>, { files, ...chosen }: Partial<Repository> & { files?: Files } = {}) {
    const repository: Repository = {
      name: 'operator/widgets',
      defaultBranch: 'main',
      isPrivate: true,
      canPush: true,
      mergeMethods: ['merge', 'squash', 'rebase'],
      ...chosen,
    };
    this.state = new RepoState(repository, clock);
    this.push(repository.defaultBranch, files);
  }

  /** The port for one process. Each has its own `changes()` cursor. */
  forge(login = 'operator'): Forge {
    return memoryForge(this, login);
  }

  pull(number: number): Pull {
    return this.state.pull(number).item;
  }

  pulls(): Pull[] {
    return this.state.pulls().map(({ item }) => item);
  }

  pullsFrom(branch: string): Pull[] {
    return this.pulls().filter((pull) => refOf(pull) === branch);
  }

  comments(number: number): Comment[] {
    return [...this.state.record(number).comments];
  }

  labels(number: number): string[] {
    return this.state.record(number).item.labels;
  }

  /** `target` is a pull request, for its head, or a commit. */
  checks(target: number | string): Check[] {
    return this.state.checks.get(this.commitOf(target)) ?? [];
  }

  head(branch: string = this.state.repository.defaultBranch): string | null {
    return this.state.head(branch);
  }

  createIssue({ milestone, blockedBy = [], subIssues = [], assignees, ...wish }: NewIssue): number {
    const { milestones, records } = this.state;
    if (milestone !== undefined && !milestones.some(({ title }) => title === milestone)) {
      milestones.push({ number: milestones.length + 1, title: milestone });
    }
    const own = { wasReopened: false, milestone: milestone ?? null, mayHaveBlockers: blockedBy.length > 0 };
    const item: Issue = { ...this.newItem(wish), state: 'open', ...own, ...(assignees && { assignees }) };
    records.push({ kind: 'issue', item, comments: [], blockedBy, subIssues });
    this.addLabel(item.number, ...(wish.labels ?? []));
    return item.number;
  }

  openPull(wish: NewPull = {}): number {
    const shared = this.newItem({ title: 'A change', ...wish });
    const { branch = `change-${shared.number}`, base = this.state.repository.defaultBranch } = wish;
    const from = { branch, isFork: wish.fork ?? false };
    const head = this.head(refOf(from)) ?? this.push(refOf(from));
    this.state.records.push({
      kind: 'pull',
      item: { ...shared, ...from, state: 'open', isDraft: wish.draft ?? false, head, base },
      comments: [],
      reviews: [],
      inlineComments: [],
      drafts: new Set(),
      conflictsWith: [],
      unknownMergeableReads: 0,
      isHeadLagging: false,
    });
    this.addLabel(shared.number, ...(wish.labels ?? []));
    return shared.number;
  }

  edit(number: number, { draft, ...text }: { title?: string; body?: string; draft?: boolean }): void {
    this.state.update(this.state.record(number), text);
    if (draft !== undefined) this.state.update(this.state.pull(number), { isDraft: draft });
  }

  close(number: number): void {
    const record = this.state.record(number);
    if (record.item.state === 'open') this.state.update(record, { state: 'closed' });
  }

  reopen(number: number): void {
    const record = this.state.record(number);
    if (record.item.state !== 'closed') return;
    if (record.kind === 'issue') this.state.update(record, { state: 'open', wasReopened: true });
    else
      this.state.update(record, { state: 'open', head: this.head(refOf(record.item)) ?? record.item.head });
  }

  addLabel(number: number, ...names: string[]): void {
    const record = this.state.record(number);
    const added = names.filter((name) => !includesName(record.item.labels, name));
    if (names.length > 0 && added.length === 0) return;
    this.state.labels.push(...added.filter((name) => !includesName(this.state.labels, name)));
    this.state.update(record, { labels: [...record.item.labels, ...added] });
  }

  removeLabel(number: number, name: string): void {
    const record = this.state.record(number);
    const labels = record.item.labels.filter((label) => !includesName([name], label));
    if (labels.length < record.item.labels.length) this.state.update(record, { labels });
  }

  comment(number: number, body: string, actor: posts.Actor = {}): number {
    return posts.addComment(this.state, number, body, actor);
  }

  /** An inline comment's id works too. */
  editComment(id: number, body: string): void {
    posts.editComment(this.state, id, body);
  }

  deleteComment(id: number): void {
    posts.deleteComment(this.state, id);
  }

  review(number: number, review: posts.NewReview = {}): number {
    return posts.addReview(this.state, number, review);
  }

  /** Sends a draft, or dismisses a review. */
  setReviewState(number: number, id: number, state: Review['state']): void {
    posts.setReviewState(this.state, number, id, state);
  }

  inlineComment(number: number, comment: posts.NewInlineComment & posts.Actor): number {
    return posts.addInlineComment(this.state, number, comment);
  }

  reply(number: number, to: number, body: string, actor: posts.Actor = {}): number {
    return posts.addReply(this.state, number, { ...actor, to, body });
  }

  /** Commits the files and returns the commit, which arrives now. A new branch starts from the default one. */
  push(branch: string, files: Files = {}, { force, merge }: PushOptions = {}): string {
    const tip = (force ? null : this.head(branch)) ?? this.head();
    const parents = [tip, merge === undefined ? null : this.head(merge)].filter((id) => id !== null);
    const commit = this.state.commits.add(parents, files);
    this.state.moveBranch(branch, commit);
    return commit;
  }

  pushToPull(number: number, files: Files = {}, options: PushOptions = {}): string {
    return this.push(refOf(this.pull(number)), files, options);
  }

  deleteBranch(branch: string): void {
    this.state.deleteBranch(branch);
  }

  /** The base gets a commit that conflicts with the pull request, until a push merges it in or is forced. */
  conflict(number: number): void {
    this.state.pull(number).conflictsWith.push(this.push(this.pull(number).base));
  }

  merge(number: number): void {
    const problem = this.state.merge(this.state.pull(number));
    if (problem !== null) throw refusal(`#${number} cannot be merged: ${problem}`);
  }

  setCheck(target: number | string, check: NewCheck = {}): number {
    return setCheck(this.state, this.commitOf(target), check);
  }

  setStatus(target: number | string, status: NewStatus): number {
    return setStatus(this.state, this.commitOf(target), status);
  }

  protect(branch: string, protection: Protection = {}): void {
    this.state.protections.set(branch, protection);
  }

  resolveThread(_pull: number, thread: number): void {
    this.state.resolvedThreads.add(thread);
  }

  /** The next snapshots of the pull request have `mergeable: null`. */
  delayMergeable(number: number, reads = 1): void {
    this.state.pull(number).unknownMergeableReads = reads;
  }

  /** The pull request keeps showing its present head until the returned function is called. */
  lagHead(number: number): () => void {
    const pull = this.state.pull(number);
    pull.isHeadLagging = true;
    return () => {
      pull.isHeadLagging = false;
      this.state.update(pull, { head: this.head(refOf(pull.item)) ?? pull.item.head });
    };
  }

  private commitOf(target: number | string): string {
    return typeof target === 'number' ? this.pull(target).head : target;
  }

  private newItem({
    title,
    body = '',
    as,
  }: NewIssue): Pick<Issue, Exclude<keyof Issue & keyof Pull, 'state'>> {
    const number = this.state.records.length + 1;
    const now = this.state.stamp();
    const url = `memory:${this.state.repository.name}/${number}`;
    return { number, title, body, author: authorNamed(as), labels: [], url, createdAt: now, updatedAt: now };
  }
}
