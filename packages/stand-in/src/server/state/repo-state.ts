import { EventEmitter } from 'node:events';
import type { StandInClock } from '../clock.ts';
import { BareRepository } from '../git/bare-repository.ts';
import { found } from '../refusal.ts';
import type { Users } from '../users.ts';
import {
  type CheckRunRecord,
  type CommentRecord,
  type IssueRecord,
  isPull,
  type LabelRecord,
  type MergeMethod,
  type MilestoneRecord,
  type Protection,
  type PullRecord,
  type PushRecord,
  type RepoEvents,
  type StatusRecord,
  type SuiteRecord,
} from './records.ts';

export interface Host {
  url: string;
  clock: StandInClock;
  users: Users;
  /** Ids are never issue numbers, so that a client that mixes them up fails. */
  nextId(): number;
}

export interface RepoSettings {
  /** `owner/repo`. */
  name: string;
  defaultBranch: string;
  isPrivate: boolean;
  isOrganization: boolean;
  isArchived: boolean;
  mergeMethods: MergeMethod[];
  deleteBranchOnMerge: boolean;
}

/** Everything about one repository. The functions beside this file change it. */
export class RepoState {
  readonly id: number;
  readonly createdAt: number;
  readonly git: BareRepository;
  readonly events = new EventEmitter<RepoEvents>();
  readonly branches = new Map<string, string>();
  readonly protections = new Map<string, Protection>();
  /** Earlier names of the repository in lower case, which GitHub redirects. */
  readonly formerNames: string[] = [];
  /** By the last part of their address. */
  readonly attachments = new Map<string, { bytes: Uint8Array; mediaType: string }>();
  readonly pushes: PushRecord[] = [];
  /** Pushes to the forks that pull requests come from; each fork is its author's. */
  readonly forkPushes: PushRecord[] = [];
  /** Issues and pull requests, in the order of their numbers. */
  readonly items: IssueRecord[] = [];
  /** The items with "blocked by" links, so that nothing has to search all of them. */
  readonly blockedIssues: IssueRecord[] = [];
  readonly comments = new Map<number, CommentRecord>();
  /** By name in lower case. */
  readonly labels = new Map<string, LabelRecord>();
  readonly milestones: MilestoneRecord[] = [];
  readonly checkRuns = new Map<number, CheckRunRecord>();
  /** These two are by commit. */
  readonly suites = new Map<string, SuiteRecord[]>();
  readonly statuses = new Map<string, StatusRecord[]>();
  /** The parent of each seeded one-file commit, which spares git a question for each of them. */
  readonly seededParents = new Map<string, string>();

  constructor(
    readonly host: Host,
    readonly settings: RepoSettings,
    path: string,
  ) {
    this.id = host.nextId();
    this.createdAt = this.now();
    this.git = new BareRepository(path, settings.defaultBranch);
  }

  get owner(): string {
    return this.settings.name.slice(0, this.settings.name.indexOf('/'));
  }

  get apiUrl(): string {
    return `${this.host.url}/repos/${this.settings.name}`;
  }

  get webUrl(): string {
    return `${this.host.url}/${this.settings.name}`;
  }

  now(): number {
    return this.host.clock.now();
  }

  item(number: number): IssueRecord {
    return found(this.items[number - 1]);
  }

  pull(number: number): PullRecord {
    const item = this.item(number);
    return found(isPull(item) ? item : null);
  }

  pulls(): PullRecord[] {
    return this.items.filter(isPull);
  }

  /** The commit that a branch, a ref or an object id names. */
  resolve(name: string): string | null {
    const branch = name === 'HEAD' ? this.settings.defaultBranch : name.replace(/^(refs\/)?heads\//, '');
    const tip = this.branches.get(branch);
    if (tip !== undefined) return tip;
    const pull = /^(?:refs\/)?pull\/(\d+)\/head$/.exec(name);
    if (pull) return this.pull(Number(pull[1])).head;
    if (this.seededParents.has(name) || this.pushes.some((push) => push.after === name)) return name;
    if (!/^[0-9a-f]{7,40}$/i.test(name)) return null;
    return this.git.ask('rev-parse', '--verify', `${name}^{commit}`)?.trim() ?? null;
  }
}
