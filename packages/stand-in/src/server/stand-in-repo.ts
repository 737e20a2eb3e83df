import type { EventEmitter } from 'node:events';
import { Ci, type CiOptions } from './ci.ts';
import { NO_COMMIT } from './git/bare-repository.ts';
import { readFile } from './git/history.ts';
import { type Files, writeCommit } from './git/write-commits.ts';
import { found } from './refusal.ts';
import { ATTACHMENTS } from './routes/attachments.ts';
import { moveBranch, movePullHead, noticePushes, renameBranch } from './state/branches.ts';
import { addJoblessRun, addStatus, type NewCheck, type NewStatus, setCheck } from './state/checks.ts';
import * as issues from './state/issues.ts';
import { addPull, mergePull } from './state/pulls.ts';
import type * as records from './state/records.ts';
import type { RepoSettings, RepoState } from './state/repo-state.ts';
import * as reviews from './state/reviews.ts';
import { type Seed, seed } from './state/seed.ts';
import type { User } from './users.ts';

/** Who does it: `operator` by default. */
export interface Actor {
  as?: string;
}

export interface PushOptions extends Actor {
  message?: string;
  /** The commit's own date, in epoch milliseconds. The push arrives now, whatever this says. */
  date?: number;
  /** Replaces the branch with one commit on the default branch. */
  force?: boolean;
  /** The branch or commit to build on, instead of the branch's tip. */
  from?: string;
}

export interface PullOptions extends Actor, Partial<issues.NewIssue> {
  branch?: string;
  base?: string;
  /** Pushed to the branch first. A new branch with no files gets one small file. */
  files?: Files;
  draft?: boolean;
  /** The branch lives in the author's fork. */
  fork?: boolean;
}

/** One repository, as its people use it. Every call is synchronous; the records it returns are live. */
export class StandInRepo {
  readonly name: string;
  /** The bare repository, to be used as a git remote. */
  readonly remote: string;
  readonly settings: RepoSettings;
  readonly events: EventEmitter<records.RepoEvents>;
  private readonly cis: Ci[] = [];

  constructor(private readonly stored: RepoState) {
    this.name = stored.settings.name;
    this.remote = stored.git.path;
    this.settings = stored.settings;
    this.events = stored.events;
  }

  /** Everything that is stored, for what the methods below do not cover. */
  get state(): RepoState {
    noticePushes(this.stored);
    return this.stored;
  }

  issue(number: number): records.IssueRecord {
    return this.state.item(number);
  }

  pull(number: number): records.PullRecord {
    return this.state.pull(number);
  }

  pulls(): records.PullRecord[] {
    return this.state.pulls();
  }

  comments(number: number): records.CommentRecord[] {
    return [...this.issue(number).comments];
  }

  labels(number: number): string[] {
    return this.issue(number).labels;
  }

  /** Every run on a commit or on a pull request's head, oldest suite first. */
  checks(target: number | string): records.CheckRunRecord[] {
    return (this.state.suites.get(this.commitOf(target)) ?? []).flatMap((suite) => suite.runs);
  }

  head(branch: string = this.settings.defaultBranch): string | null {
    return this.state.branches.get(branch) ?? null;
  }

  file(path: string, ref: number | string = 'HEAD'): string | null {
    return readFile(this.stored.git, this.commitOf(ref), path);
  }

  createIssue(issue: issues.NewIssue & Actor): number {
    return issues.addIssue(this.state, this.user(issue), issue).number;
  }

  edit(number: number, edit: { title?: string; body?: string; draft?: boolean }): void {
    issues.editIssue(this.state, this.issue(number), edit);
    if (edit.draft !== undefined) this.pull(number).isDraft = edit.draft;
  }

  close(number: number, reason?: 'completed' | 'not_planned'): void {
    issues.setState(this.state, this.issue(number), 'closed', reason);
  }

  reopen(number: number): void {
    issues.setState(this.state, this.issue(number), 'open');
  }

  assign(number: number, ...logins: string[]): void {
    const assignees = logins.map((as) => this.user({ as }));
    Object.assign(this.issue(number), { assignees, updatedAt: this.stored.now() });
  }

  /** From then on the API takes no comment on it. */
  lock(number: number, isLocked = true): void {
    Object.assign(this.issue(number), { isLocked, updatedAt: this.stored.now() });
  }

  /** Returns the issue's number in the other repository. */
  transfer(number: number, to: StandInRepo): number {
    return issues.transferIssue(this.state, this.issue(number), to.state);
  }

  /** The old name is redirected. `name` and `remote` stay as they were. */
  rename(name: string): void {
    this.stored.formerNames.push(this.settings.name.toLowerCase());
    this.settings.name = name;
  }

  renameBranch(from: string, to: string): void {
    renameBranch(this.state, from, to);
  }

  /** It holds back merges and deletions through the API, but no `git push`. */
  protect(branch: string, protection: records.Protection = {}): void {
    this.stored.protections.set(branch, protection);
  }

  addLabel(number: number, ...names: string[]): void {
    issues.addLabels(this.state, this.issue(number), names);
  }

  removeLabel(number: number, name: string): void {
    issues.removeLabel(this.state, this.issue(number), name);
  }

  comment(number: number, body: string, actor: Actor = {}): number {
    return issues.addComment(this.state, this.issue(number), this.user(actor), body).id;
  }

  /** Uploads a file, as pasting it into a text does, and returns its address. */
  attach(bytes: Uint8Array, mediaType = 'image/png'): string {
    const id = String(this.stored.host.nextId());
    this.stored.attachments.set(id, { bytes, mediaType });
    return this.stored.host.url + ATTACHMENTS + id;
  }

  /** An inline comment's id works too. */
  editComment(id: number, body: string): void {
    const comment =
      this.state.comments.get(id) ?? reviews.allInlineComments(this.state).find((inline) => inline.id === id);
    issues.editComment(this.state, found(comment), body);
  }

  deleteComment(id: number): void {
    issues.deleteComment(this.state, id);
  }

  /** Commits the files and returns the commit. A new branch starts from the default branch. */
  push(branch: string, files: Files, options: PushOptions = {}): string {
    const tip = options.force ? null : this.head(branch);
    const after = this.commit(
      files,
      options.from ? this.commitOf(options.from) : (tip ?? this.head()),
      options,
    );
    moveBranch(this.state, { branch, after, author: this.user(options) });
    return after;
  }

  /** As `push`, to the branch of a pull request, which may be in a fork. */
  pushToPull(number: number, files: Files, options: PushOptions = {}): string {
    const pull = this.pull(number);
    if (!pull.isFork) return this.push(pull.branch, files, options);
    movePullHead(this.state, pull, this.commit(files, options.force ? this.head() : pull.head, options));
    return pull.head;
  }

  deleteBranch(branch: string, actor: Actor = {}): void {
    moveBranch(this.state, { branch, after: NO_COMMIT, author: this.user(actor) });
  }

  openPull(options: PullOptions = {}): number {
    const number = this.state.items.length + 1;
    const {
      branch = `change-${number}`,
      base = this.settings.defaultBranch,
      title = `Change ${number}`,
    } = options;
    const files = options.files ?? { [`change-${number}.txt`]: `${number}\n` };
    const forkHead = options.fork ? this.commit(files, this.head(base), options) : undefined;
    const isNew = this.head(branch) === null;
    if (!options.fork && (isNew || options.files)) {
      this.push(branch, files, { as: options.as, from: isNew ? base : branch });
    }
    return addPull(this.state, this.user(options), { ...options, branch, base, title, forkHead }).number;
  }

  merge(number: number, options: Actor & { method?: records.MergeMethod } = {}): string {
    return mergePull(this.state, this.pull(number), {
      author: this.user(options),
      method: options.method ?? 'merge',
    });
  }

  review(number: number, review: reviews.NewReview & Actor = {}): number {
    return reviews.addReview(this.state, this.pull(number), this.user(review), review).id;
  }

  /** Sends a draft, or dismisses a review. */
  setReviewState(number: number, id: number, state: records.ReviewState): void {
    reviews.submitReview(
      this.state,
      found(this.pull(number).reviews.find((review) => review.id === id)),
      state,
    );
  }

  inlineComment(number: number, comment: reviews.NewInlineComment & Actor & { commit?: string }): number {
    return reviews.addInlineComment(this.state, this.pull(number), this.user(comment), comment).id;
  }

  reply(number: number, to: number, body: string, actor: Actor = {}): number {
    return reviews.addReply(this.state, this.pull(number), this.user(actor), { to, body }).id;
  }

  /** `thread` is the id of its first comment. */
  resolveThread(number: number, thread: number, isResolved = true): void {
    found(this.pull(number).inlineComments.find(({ id }) => id === thread)).isResolved = isResolved;
  }

  /** A workflow run with no job, as with `action_required` or `startup_failure`. */
  addJoblessRun(target: number | string, run: Parameters<typeof addJoblessRun>[2]): void {
    addJoblessRun(this.state, this.commitOf(target), run);
  }

  /** `target` is a pull request, for its head, or a commit. */
  setCheck(target: number | string, check: NewCheck): number {
    return setCheck(this.state, this.commitOf(target), check).id;
  }

  setStatus(target: number | string, status: NewStatus & Actor): number {
    return addStatus(this.state, this.commitOf(target), this.user(status), status).id;
  }

  runCi(options: CiOptions): Ci {
    const ci = new Ci(this.state, options);
    this.cis.push(ci);
    return ci;
  }

  async stopCi(): Promise<void> {
    await Promise.all(this.cis.splice(0).map((ci) => ci.stop()));
  }

  seed(wish: Seed): { issues: number[]; pulls: number[] } {
    return seed(this.state, wish);
  }

  /** The next reads of the pull request answer `mergeable: null`. */
  delayMergeable(number: number, reads = 1): void {
    this.pull(number).unknownMergeableReads = reads;
  }

  /** The pull request keeps showing its present head until the returned function is called. */
  lagHead(number: number): () => void {
    const pull = this.pull(number);
    pull.isHeadLagging = true;
    return () => {
      pull.isHeadLagging = false;
      movePullHead(this.state, pull, this.head(pull.branch) ?? pull.head);
    };
  }

  private user(actor: Actor): User {
    return this.stored.host.users.named(actor.as);
  }

  private commitOf(target: number | string): string {
    return typeof target === 'number' ? this.pull(target).head : found(this.state.resolve(target));
  }

  private commit(files: Files, parent: string | null, options: PushOptions): string {
    const by = { login: this.user(options).login, time: options.date ?? this.stored.now() };
    // The id keeps two pushes of the same files in one second from being the same commit.
    const message = options.message ?? `Change files (${this.stored.host.nextId()})`;
    return writeCommit(this.stored.git, { parent, files, message, by });
  }
}
