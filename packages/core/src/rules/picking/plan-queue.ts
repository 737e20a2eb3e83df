import type { Issue, Pull } from '../../model/snapshot.ts';
import { closedIssues } from '../protocol/links.ts';
import { includesName, isTrusted } from '../protocol/trust.ts';
import { oneLine } from '../text/characters.ts';
import { counted } from '../text/counted.ts';
import { findCycles } from './cycles.ts';
import { dependenciesOf } from './dependencies.ts';
import type {
  HeldIssue,
  HoldReason,
  MilestoneOutcome,
  Queue,
  QueueFacts,
  QueueRules,
  QueueScope,
} from './queue.ts';

const NOTED: HoldReason['code'][] = ['missing-dependency', 'cycle', 'merged-pull'];

/** Which issues can be started, and why each of the others cannot. */
export function planQueue(facts: QueueFacts, rules: QueueRules, scope: QueueScope = {}): Queue {
  const openPulls = pullsByIssue(facts.openPulls, facts.repo, rules);
  const merged = facts.closedPulls.filter(({ state }) => state === 'merged');
  const mergedPulls = pullsByIssue(merged, facts.repo, null);
  const waitReason = dependencyRule(facts);
  const skipped = new Set(scope.skip);
  const named = new Set(scope.only);

  function pullReason({ number, wasReopened }: Issue): HoldReason | null {
    const open = openPulls.get(number);
    if (open) return { code: 'open-pull', pull: open, message: `already has the open pull request #${open}` };
    const pull = wasReopened || named.has(number) ? undefined : mergedPulls.get(number);
    if (!pull) return null;
    const message = `is still open although #${pull} was merged: close it, and reopen it if work is left`;
    return { code: 'merged-pull', pull, message };
  }

  const startable: Issue[] = [];
  const held: HeldIssue[] = [];
  for (const issue of facts.issues) {
    if (startable.length === scope.limit) break;
    if (named.size > 0 && !named.has(issue.number)) continue;
    if (scope.milestone !== undefined && !includesName([scope.milestone], issue.milestone ?? '')) continue;
    const reason: HoldReason | null = skipped.has(issue.number)
      ? { code: 'skipped', message: 'is skipped' }
      : (ownReason(issue, rules, scope.approved?.includes(issue.number)) ??
        (named.has(issue.number) ? null : choiceReason(issue, rules, facts.viewer)) ??
        pullReason(issue) ??
        parentReason(issue) ??
        waitReason(issue));
    if (reason) held.push({ issue, reason });
    else startable.push(issue);
  }

  const notes = held
    .filter(({ reason }) => NOTED.includes(reason.code))
    .map(({ issue, reason }) => `#${issue.number} ${reason.message}`);
  if (scope.milestone === undefined || startable.length > 0)
    return { startable, held, notes, milestone: null };
  const milestone = waitIn(held, openPulls) ?? moveOn(scope.milestone, facts);
  if (
    held.length === 0 &&
    !facts.milestones.some(({ title }) => includesName([title], scope.milestone ?? ''))
  ) {
    notes.push(`no open milestone is called "${oneLine(scope.milestone)}"`);
  }
  return { startable, held, notes, milestone };
}

/** The newest pull request that closes each issue. With `rules`, an outsider's does not count. */
function pullsByIssue(pulls: readonly Pull[], repo: string, rules: QueueRules | null): Map<number, number> {
  const newest = new Map<number, number>();
  for (const pull of pulls) {
    // Only someone with write access can make a branch here, so that pull request is no outsider's.
    if (rules && pull.isFork && !isTrusted(pull.author, rules)) continue;
    for (const issue of closedIssues(pull.body, repo)) {
      newest.set(issue, Math.max(pull.number, newest.get(issue) ?? 0));
    }
  }
  return newest;
}

function ownReason({ labels, author }: Issue, rules: QueueRules, isApproved = false): HoldReason | null {
  const has = (label: string): boolean => includesName(labels, label);
  if (has('auditor-report')) return { code: 'auditor-report', message: "is an auditor's report" };
  if (!isTrusted(author, rules) && !isApproved) {
    return {
      code: 'untrusted-author',
      message: `is by ${author?.login ?? 'a deleted account'}, who is not trusted`,
    };
  }
  if (has(rules.blockedLabel)) return { code: 'blocked', message: `has the label ${rules.blockedLabel}` };
  if (has(rules.inProgressLabel))
    return { code: 'in-progress', message: `has the label ${rules.inProgressLabel}` };
  return null;
}

/** The label says outright whether an issue is the loop's. Without one, an assignee says that it is not. */
function choiceReason(
  { labels, assignees }: Issue,
  { pickLabel }: QueueRules,
  viewer: string | null,
): HoldReason | null {
  if (pickLabel !== null)
    return includesName(labels, pickLabel)
      ? null
      : { code: 'pick-label', message: `lacks the label ${pickLabel}` };
  const other = assignees?.find((login) => !includesName([login], viewer ?? ''));
  return other === undefined ? null : { code: 'assigned', message: `is assigned to ${other}` };
}

function parentReason({ openSubIssues }: Issue): HoldReason | null {
  return openSubIssues
    ? { code: 'sub-issues', message: `has ${counted(openSubIssues, 'open sub-issue')}` }
    : null;
}

function dependencyRule(facts: QueueFacts): (issue: Issue) => HoldReason | null {
  const states = new Map(facts.states);
  for (const { number } of facts.closedPulls) states.set(number, 'closed');
  for (const { number } of [...facts.issues, ...facts.openPulls]) states.set(number, 'open');
  const written = new Map(facts.issues.map(({ number, body }) => [number, dependenciesOf(body, facts.repo)]));
  const edges = new Map(
    [...written].map(([issue, own]) => [issue, [...own, ...(facts.blockers.get(issue) ?? [])]]),
  );
  const nextInCycle = new Map(
    findCycles(edges).flatMap((cycle) => cycle.map((issue, at) => [issue, cycle[(at + 1) % cycle.length]])),
  );

  return ({ number, mayHaveBlockers }) => {
    const next = nextInCycle.get(number);
    if (next !== undefined) {
      return {
        code: 'cycle',
        blocker: next,
        message: `is in a dependency cycle with #${next}: remove one link`,
      };
    }
    const own = written.get(number) ?? [];
    const missing = own.find((dependency) => states.get(dependency) === null);
    if (missing !== undefined) {
      const message = `depends on #${missing}, which does not exist: correct the issue`;
      return { code: 'missing-dependency', blocker: missing, message };
    }
    const blocker =
      own.find((dependency) => states.get(dependency) === 'open') ?? facts.blockers.get(number)?.[0];
    if (blocker !== undefined) return { code: 'dependency', blocker, message: `waits for #${blocker}` };

    const unread = own.filter((dependency) => !states.has(dependency));
    const needsBlockers = mayHaveBlockers && !facts.blockers.has(number);
    if (unread.length === 0 && !needsBlockers) return null;
    return { code: 'unread', states: unread, needsBlockers, message: 'has dependencies that were not read' };
  };
}

/** Issues that are not the loop's to do never keep a milestone waiting. */
function waitIn(held: HeldIssue[], openPulls: Map<number, number>): MilestoneOutcome | null {
  const ours = held.filter(
    ({ reason }) => !['auditor-report', 'untrusted-author', 'pick-label', 'assigned'].includes(reason.code),
  );
  const first = ours.find(({ reason }) => reason.code !== 'skipped') ?? ours[0];
  if (!first) return null;
  const blocker = 'blocker' in first.reason ? first.reason.blocker : first.issue.number;
  return { kind: 'wait', blocker, pull: openPulls.get(blocker) ?? null };
}

function moveOn(title: string, { milestones }: QueueFacts): MilestoneOutcome | null {
  const inOrder = milestones.toSorted((left, right) => left.number - right.number);
  // A milestone that was closed is no longer listed, and is followed by the first open one.
  const next = inOrder[inOrder.findIndex((milestone) => includesName([title], milestone.title)) + 1];
  return next ? { kind: 'move-on', title: next.title } : null;
}
