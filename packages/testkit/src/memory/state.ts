import {
  type Author,
  type Check,
  type Clock,
  type Comment,
  closedIssues,
  type InlineComment,
  type Issue,
  type Milestone,
  OutsideCallError,
  type Pull,
  type Repository,
  type Review,
} from '@agent-loop/core/internal';
import { Commits, type Files } from './commits.ts';
import type { Protection } from './protection.ts';

export interface IssueRecord {
  kind: 'issue';
  item: Issue;
  comments: Comment[];
  blockedBy: number[];
  subIssues: number[];
}

export interface PullRecord {
  kind: 'pull';
  item: Pull;
  comments: Comment[];
  reviews: Review[];
  inlineComments: InlineComment[];
  /** The ids of the reviews that are not sent yet. */
  drafts: Set<number>;
  /** The commits of the base that the head conflicts with until it contains them. */
  conflictsWith: string[];
  unknownMergeableReads: number;
  isHeadLagging: boolean;
}

export interface Push {
  before: string | null;
  after: string;
  at: number;
}

const ASSOCIATIONS: Record<string, string> = { operator: 'OWNER', teammate: 'COLLABORATOR' };

/** `operator` owns the repository, `teammate` collaborates, and everybody else is a stranger. */
export function authorNamed(login = 'operator'): Author {
  return {
    login,
    isBot: login.endsWith('[bot]'),
    association: ASSOCIATIONS[login] ?? 'NONE',
    canWrite: login in ASSOCIATIONS,
  };
}

export function refusal(message: string): OutsideCallError {
  return new OutsideCallError(message, 'refused');
}

/** What one repository holds. Items, comments and checks are replaced, never changed, so reads share them. */
export class RepoState {
  readonly commits = new Commits();
  /** Item `n` is at `n - 1`. */
  readonly records: (IssueRecord | PullRecord)[] = [];
  /** The last push to each branch. A fork's branch is `fork:<name>`. */
  readonly branches = new Map<string, Push>();
  readonly checks = new Map<string, Check[]>();
  readonly logs = new Map<number, string>();
  readonly protections = new Map<string, Protection>();
  /** By the id of the first comment. */
  readonly resolvedThreads = new Set<number>();
  readonly labels: string[] = [];
  readonly milestones: Milestone[] = [];
  /** The number of each item that changed, in order. 0 stands for the default branch. */
  readonly changed: number[] = [];
  /** Switch these off to play a forge that does not say. */
  readonly shows = { checks: true, arrivals: true };
  private defaultTree: { head: string; files: Files } | undefined;
  private lastId = 1000;

  constructor(
    readonly repository: Repository,
    readonly clock: Pick<Clock, 'now'>,
  ) {}

  /** In whole seconds, as GitHub's times are, so that ties are normal. */
  stamp(): number {
    return Math.floor(this.clock.now() / 1000) * 1000;
  }

  nextId(): number {
    return ++this.lastId;
  }

  record(number: number): IssueRecord | PullRecord {
    const record = this.records[number - 1];
    if (record === undefined) throw refusal(`#${number} does not exist`);
    return record;
  }

  pull(number: number): PullRecord {
    const record = this.record(number);
    if (record.kind !== 'pull') throw refusal(`#${number} is not a pull request`);
    return record;
  }

  pulls(): PullRecord[] {
    return this.records.filter((record) => record.kind === 'pull');
  }

  issues(): IssueRecord[] {
    return this.records.filter((record) => record.kind === 'issue');
  }

  update<Stored extends IssueRecord | PullRecord>(
    record: Stored,
    change: Partial<Stored['item']> = {},
  ): void {
    Object.assign(record, { item: { ...record.item, ...change, updatedAt: this.stamp() } });
    this.changed.push(record.item.number);
  }

  head(branch: string): string | null {
    return this.branches.get(branch)?.after ?? null;
  }

  files(): Files {
    const head = this.head(this.repository.defaultBranch) ?? '';
    if (this.defaultTree?.head !== head) this.defaultTree = { head, files: this.commits.tree(head) };
    return this.defaultTree.files;
  }

  moveBranch(branch: string, after: string): void {
    const before = this.head(branch);
    if (before === after) return;
    this.branches.set(branch, { before, after, at: this.stamp() });
    if (branch === this.repository.defaultBranch) this.changed.push(0);
    // A branch that is new has no open pull request.
    if (before === null) return;
    for (const pull of this.openPullsFrom(branch)) {
      if (!pull.isHeadLagging) this.update(pull, { head: after });
    }
  }

  deleteBranch(branch: string): void {
    this.branches.delete(branch);
    for (const pull of this.openPullsFrom(branch)) this.update(pull, { state: 'closed' });
  }

  openPullsFrom(branch: string): PullRecord[] {
    return this.pulls().filter(({ item }) => item.state === 'open' && refOf(item) === branch);
  }

  canMerge({ item, conflictsWith }: PullRecord): boolean {
    return conflictsWith.every((commit) => this.commits.contains(item.head, commit));
  }

  /** Null when it merged; else why it did not. */
  merge(pull: PullRecord, head: string = pull.item.head): string | null {
    const { item } = pull;
    const base = this.head(item.base);
    if (item.state !== 'open' || base === null || !this.canMerge(pull)) return 'it is not mergeable';
    if (item.isDraft) return 'it is still a draft';
    if (head !== this.head(refOf(item))) return 'the head branch was modified';
    this.update(pull, { state: 'merged' });
    this.moveBranch(item.base, this.commits.add([base, head]));
    if (item.base !== this.repository.defaultBranch) return null;
    for (const number of closedIssues(item.body, this.repository.name)) {
      const issue = this.records[number - 1];
      if (issue?.kind === 'issue') this.update(issue, { state: 'closed', wasReopened: false });
    }
    return null;
  }
}

export function refOf({ isFork, branch }: Pick<Pull, 'isFork' | 'branch'>): string {
  return isFork ? `fork:${branch}` : branch;
}
