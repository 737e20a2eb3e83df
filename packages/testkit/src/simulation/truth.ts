// What really happened, kept by those who did it. It reads no marker and calls none of the code under test.

import type { BotFinding, Brief, Pull } from '@agent-loop/core/internal';
import { protectionOf } from '../memory/protection.ts';
import { Executors } from './executors.ts';
import type { Life } from './life.ts';
import { isRefuted } from './prover.ts';
import { SECOND } from './timeline.ts';
import type { World } from './world.ts';

/** A read may be this stale, and take this long, before what it led to is printed. */
const SIGHT_LAG_MS = 15 * SECOND;

export const OUTSIDERS_WORDS = 'outsider-says';
export const REQUEST = /\bask-\d+\b/g;

/** A pull request that closes no issue is a job of its own. */
export function issueOf({ body, number }: Pull): number {
  return Number(/Closes #(\d+)/.exec(body)?.[1] ?? number);
}

/** The bot's rounds have a count of their own, and what only the operator asked for uses up none. */
function isRound({ task, sections }: Brief): boolean {
  const open = sections.map(({ title }) => title).filter((title) => title.startsWith('Open'));
  const isRequested = open.some((title) => /by the operator|inline thread|issue #/.test(title));
  const hasFindings = open.some((title) => title.startsWith('Open: findings'));
  const isRevision = sections.some(({ text }) => /^\[executor\] (Split|Nothing to change):/.test(text));
  return (task === 'implement' && !isRevision) || (task === 'address' && (hasFindings || !isRequested));
}

/** A retry has the id of its turn's first brief, but for its ending. */
export function isSameTurn(left: Brief, right: Brief): boolean {
  const turnOf = ({ id }: Brief): string => id.replace(/-\d+(-retry)?$/, '');
  return turnOf(left) === turnOf(right);
}

export class Truth {
  /** The operator's issues, each with the one that it depends on. */
  readonly issues = new Map<number, number | null>();
  /** The head of each pull request that is called ready. */
  readonly calledReady = new Map<number, string>();
  /** The review bot's findings that an agent has rejected or deferred. */
  readonly setAside = new Set<string>();
  readonly executors: Executors;
  turns = 0;
  private readonly botFindings = new Map<string, BotFinding[]>();
  private readonly approvals = new Set<string>();
  private readonly requests: { token: string; thread: number }[] = [];
  private readonly answered = new Set<string>();
  private readonly launches = new Map<number, Brief[]>();
  /** How often the operator has given an issue a fresh count. */
  private readonly resumes = new Map<number, number>();
  /** When each pull request was last ready; endless while it is. */
  private readonly readyUntil = new Map<number, number>();

  /** The same, where the bot's pass stands in for the approvals. */
  private readonly passedUntil = new Map<number, number>();

  constructor(private readonly world: World) {
    this.executors = new Executors(world);
  }

  jobOf({ issue, pr }: Brief): number {
    return issue ?? (pr === undefined ? 0 : issueOf(this.world.repo.pull(pr)));
  }

  ourPulls(issue?: number): Pull[] {
    const pulls = this.world.repo.pulls().filter((pull) => !pull.isFork);
    return issue === undefined ? pulls : pulls.filter((pull) => issueOf(pull) === issue);
  }

  /** A new word for the operator to write on this thread. Agents repeat it when they answer. */
  request(thread: number): string {
    const token = `ask-${this.requests.length + 1}`;
    this.requests.push({ token, thread });
    return token;
  }

  notePost(body: string): void {
    for (const [token] of body.matchAll(REQUEST)) this.answered.add(token);
  }

  noteApproval({ role, head }: Brief): void {
    this.approvals.add(`${role} ${head}`);
    this.review();
  }

  /** What was approved stays so in a merge with the base that no agent has touched. */
  noteCleanMerge(head: string, merge: string): void {
    for (const role of ['qa', 'reviewer'])
      if (this.approvals.has(`${role} ${head}`)) this.approvals.add(`${role} ${merge}`);
  }

  noteBotVerdict(head: string, findings: BotFinding[]): void {
    this.botFindings.set(head, findings);
  }

  noteResume(issue: number): void {
    this.resumes.set(issue, (this.resumes.get(issue) ?? 0) + 1);
  }

  noteLaunch(brief: Brief): void {
    const { world } = this;
    const issue = this.jobOf(brief);
    const launches = [...(this.launches.get(issue) ?? []), brief];
    this.launches.set(issue, launches);
    this.turns++;
    world.base.noteLaunch(brief);
    if ((issue !== 0 && !this.issues.has(issue)) || JSON.stringify(brief).includes(OUTSIDERS_WORDS))
      world.violate('outsider', `an outsider's text is in the brief of ${brief.title}`);
    const counts = 1 + (this.resumes.get(issue) ?? 0);
    // A turn that the operator asked for stays so, though its retry sees findings that came meanwhile.
    const firstOf = (retry: Brief): Brief => launches.find((each) => isSameTurn(each, retry)) ?? retry;
    const rounds = launches.filter((each) => isRound(each) && isRound(firstOf(each))).length;
    if (
      rounds > world.config.maxRounds * counts ||
      launches.length > world.config.issueBudget.amount * counts
    )
      world.violate('unbounded', `#${issue} has had ${rounds} rounds in ${launches.length} turns`);
  }

  /** A turn that fails because its machine was asleep or offline spends no round. */
  forgive(brief: Brief): void {
    const launches = this.launches.get(this.jobOf(brief)) ?? [];
    if (launches.includes(brief)) launches.splice(launches.lastIndexOf(brief), 1);
  }

  noteReady(number: number): void {
    const { repo, timeline } = this.world;
    const pull = repo.pull(number);
    if ((this.readyUntil.get(number) ?? 0) < timeline.now() - SIGHT_LAG_MS)
      this.world.violate('false-ready', `#${number} was called ready, but ${this.whyNotReady(pull)}`);
    this.world.base.noteReady(number);
    this.calledReady.set(number, pull.head);
  }

  /** A merge that was sent before its machine fell asleep can only be held to the head. */
  noteBotsWord(number: number, word: 'merged' | 'called ready', life: Life): void {
    const { repo, timeline } = this.world;
    const since = timeline.now() - SIGHT_LAG_MS;
    if ((this.passedUntil.get(number) ?? 0) >= since || life.hasSleptSince(since)) return;
    const why = this.whyNotReady({ ...repo.pull(number), state: 'open' }, 'bot');
    this.world.violate('false-ready', `#${number} was ${word} by pr review, but ${why}`);
  }

  unanswered(pull: Pull): string[] {
    const threads = [pull.number, issueOf(pull)];
    return this.requests.flatMap(({ token, thread }) =>
      threads.includes(thread) && !this.answered.has(token) ? token : [],
    );
  }

  whyNotReady(pull: Pull, judge: 'agents' | 'bot' = 'agents'): string | null {
    const { repo, config } = this.world;
    const { number, head, branch } = pull;
    const roles = config.qaGate ? ['qa', 'reviewer'] : ['reviewer'];
    const [unanswered] = this.unanswered(pull);
    if (pull.state !== 'open' || pull.isFork) return 'it is not ours to merge';
    if (repo.head(branch) !== head) return 'its branch has moved on';
    if (this.world.hasChecks && isRefuted(this.world, head)) return 'a check of its head is refuted';
    const isOpen = ({ id, severity }: BotFinding): boolean => severity !== 'P2' && !this.setAside.has(id);
    if ((judge === 'bot' || config.reviewBot) && (this.botFindings.get(head)?.some(isOpen) ?? true))
      return 'the bot has not passed its head';
    if (judge === 'agents' && roles.some((role) => !this.approvals.has(`${role} ${head}`)))
      return 'its head is not approved';
    if (repo.checks(head).at(-1)?.state !== 'passed') return 'its head is not green';
    if (!repo.state.canMerge(repo.state.pull(number))) return 'it has a conflict';
    const { mergeState = 'clear' } = protectionOf(repo.state, repo.state.pull(number));
    if (mergeState !== 'clear') return `its base's rules call it ${mergeState}`;
    if ([number, issueOf(pull)].some((item) => repo.labels(item).includes(config.blockedLabel)))
      return 'it is blocked';
    return unanswered ? `${unanswered} has no answer` : null;
  }

  review(): void {
    const now = this.world.timeline.now();
    for (const pull of this.ourPulls()) {
      for (const [judge, until] of [
        ['agents', this.readyUntil],
        ['bot', this.passedUntil],
      ] as const) {
        const wasUntil = Math.min(until.get(pull.number) ?? 0, now);
        until.set(pull.number, this.whyNotReady(pull, judge) ? wasUntil : Number.POSITIVE_INFINITY);
      }
    }
    for (const issue of this.issues.keys()) {
      const pulls = this.ourPulls(issue).filter(({ state }) => state !== 'closed');
      if (pulls.length > 1)
        this.world.violate(
          'two-pulls',
          `#${issue} has ${pulls.map(({ number }) => `#${number}`).join(' and ')}`,
        );
    }
  }
}
