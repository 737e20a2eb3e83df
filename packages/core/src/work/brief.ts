import type { Brief, Section, Task } from '../model/brief.ts';
import type { Role } from '../model/roles.ts';
import type { Config } from '../rules/config/config.ts';
import { isPart } from '../rules/proposals/parts.ts';
import { approvedPlan } from '../rules/proposals/stage.ts';
import type { Conversation } from '../rules/protocol/conversation.ts';
import { issueText } from '../rules/protocol/outsider.ts';
import { isOperators } from '../rules/protocol/post.ts';
import { keyOfCheck } from '../rules/readiness/ci.ts';
import { keyOfConflict } from '../rules/readiness/reasons/mergeability.ts';
import { tail } from '../rules/text/excerpts.ts';
import { contributionInstructions } from '../tasks/contribution.ts';
import { baseFacts, failingCheckSection, pullSection, withheldSections } from '../tasks/pull-sections.ts';
import { templateSections } from '../tasks/pull-template.ts';
import { TASKS } from '../tasks/tasks.ts';
import { threadSections } from '../tasks/thread-sections.ts';
import { baseSections } from './base/base-need.ts';
import type { ReadyCheckout } from './checkout.ts';
import { contributionSections } from './contribution/reading.ts';
import { gatesOf } from './gates.ts';
import { type Job, type OpenPull, threadOf } from './job.ts';
import type { Materials } from './materials.ts';
import { proofItems, proofSections } from './proof/for-agents.ts';
import type { InWorktree } from './step.ts';
import type { Turn } from './turn-state.ts';

const MAX_OUTPUT = 8000;

/** Something for the agent to settle, and the key that says it was handed over. */
interface OpenItem {
  key: string;
  section: Section;
}

/** The brief of a turn, and the keys of the open items that it holds. */
export function composeBrief(
  at: InWorktree,
  task: Task,
  materials: Materials,
): Partial<Turn> & { brief: Brief } {
  const { job, turn, checkout } = at;
  const { open, issue, conversation, config } = job;
  if (conversation === null) throw new Error('a job that needs a turn has an issue or an open pull request');
  const thread = threadSections(conversation, openKeys(turn, conversation, open));
  const items =
    task === 'address' && open ? [...machineItems(open, checkout, materials), ...proofItems(at)] : [];
  const brief: Brief = {
    id: `${turn.id}-${turn.setbacks.length}`,
    task,
    role: turn.role,
    workdir: checkout.workdir,
    title: `${task} #${threadOf(job)}`,
    issue: (issue ?? open?.snapshot.linkedIssue)?.issue.number,
    pr: open?.snapshot.pull.number,
    head: turn.head ?? undefined,
    instructions: turn.isContribution
      ? contributionInstructions(task === 'qa' ? task : 'review')
      : TASKS[task].instructions,
    withoutShell: turn.isContribution,
    sections: [
      ...issueSection(job, conversation),
      ...scopeSections(job, conversation),
      ...changeSections(at, materials),
      ...thread.sections,
      ...withheldSections(open?.snapshot.linkedIssue ?? issue, open?.snapshot ?? null, config),
      ...materials.surroundings,
      ...materials.sinceLastVerdict,
      ...(task === 'address' ? baseSections(job) : []),
      ...items.map((item) => item.section),
      ...proofSections(at),
      ...worktreeSections(at),
      ...templateSections(materials.template),
      ...materials.rules,
    ],
    isPart: (issue && isPart(issue.issue, config)) || undefined,
    threads: task === 'address' ? thread.threads.map((id) => ({ id })) : undefined,
  };
  const issueKey = conversation.issueKey === null ? [] : [conversation.issueKey];
  const claims = task === 'implement' ? claimKeys(conversation) : [];
  const answers = [...issueKey, ...claims, ...thread.answers, ...items.map((item) => item.key)];
  return { brief, answers, template: materials.template };
}

function changeSections(at: InWorktree, { diff }: Materials): Section[] {
  const { open } = at.job;
  if (open === null) return [{ title: 'The base', text: baseFacts(at.turn.base) }];
  const facts = factsOf(open, at.turn);
  return diff === null
    ? [pullSection(open.snapshot.pull, facts)]
    : contributionSections(at, open, facts, diff);
}

/** A claim is the one post that our executors leave unmarked. One that lands after the brief answers nothing. */
function claimKeys({ timeline }: Conversation): string[] {
  return timeline.filter(({ role, marker }) => role === 'executor' && !marker).map(({ key }) => key);
}

function openKeys(
  { role, isContribution }: Turn,
  { operatorText, findings, threads }: Conversation,
  open: OpenPull | null,
): Set<string> {
  // There is no executor to hear the operator.
  if (isContribution) {
    const inThreads = threads.flatMap(({ unanswered }) => unanswered.filter(isOperators));
    return new Set([...operatorText.map(({ post }) => post), ...inThreads].map(({ key }) => key));
  }
  // What was said on the issue before the pull request existed is part of what a verdict judges by.
  const opened = open?.snapshot.pull.createdAt ?? Number.POSITIVE_INFINITY;
  const isOwed = ({ post, owner }: Conversation['operatorText'][number]): boolean => {
    return owner === role || (post.place === 'issue' && post.writtenAt < opened);
  };
  const texts = operatorText.filter(isOwed).map(({ post }) => post);
  const executors =
    role === 'executor' ? [...findings, ...threads.flatMap((thread) => thread.unanswered)] : [];
  return new Set([...texts, ...executors].map((post) => post.key));
}

function issueSection({ issue, open }: Job, { issueKey, hasIssueChanged }: Conversation): Section[] {
  const linked = (open?.snapshot.linkedIssue ?? issue)?.issue;
  if (linked === undefined || issueKey === null) return [];
  const title = hasIssueChanged
    ? `Open: issue #${linked.number}, changed since the work began`
    : `Issue #${linked.number}`;
  return [{ title, text: issueText(linked) }];
}

function scopeSections({ issue, config }: Job, conversation: Conversation): Section[] {
  if (issue === null) return [];
  if (isPart(issue.issue, config))
    return [{ title: 'This issue is a part of a larger one', text: 'It cannot be split again.' }];
  const plan = approvedPlan(issue.issue.number, conversation);
  return plan === null
    ? []
    : [
        {
          title: 'The approved plan: this is what is to be built, and what the work is judged by',
          text: plan,
        },
      ];
}

function factsOf({ ci }: OpenPull, { head }: Turn): string[] {
  const checks = ci.checks.map(({ name, state }) => `${name}: ${state}`).join(', ');
  return [`Head: ${head}`, `CI: ${ci.state}${checks && ` (${checks})`}`];
}

/** Whether the base has to be merged into the branch. */
export function needsBase({ snapshot, reasons }: OpenPull): boolean {
  return (
    snapshot.mergeable === false ||
    reasons.some(({ code, owner }) => (code === 'behind' || code === 'base-breaks') && owner === 'executor')
  );
}

function machineItems(open: OpenPull, checkout: ReadyCheckout, { logs }: Materials): OpenItem[] {
  const { ci, snapshot } = open;
  const items = ci.checks
    .filter((check) => check.state === 'failed')
    .map((check) => ({
      key: keyOfCheck(check),
      section: failingCheckSection(check, logs[keyOfCheck(check)] ?? null),
    }));
  if (checkout.conflicts.length === 0 && !needsBase(open)) return items;
  const text =
    checkout.conflicts.join('\n') || 'Git merged the base by itself. See that the result still works.';
  return [
    ...items,
    {
      key: keyOfConflict(snapshot.pull.head),
      section: { title: 'Open: a merge conflict in these files', text },
    },
  ];
}

export function worktreeSections({ job, turn, checkout }: InWorktree): Section[] {
  return [
    ...filled([
      ['Flagged changes', turn.role === 'executor' ? null : turn.change?.flags.join('\n')],
      [
        'Open: a merge conflict with commits already on the branch, in these files',
        job.open ? null : checkout.conflicts.join('\n'),
      ],
    ]),
    ...folderSections(turn, checkout, turn.setbacks.at(-1), job.config),
  ];
}

/** What any agent is told of its working folder, and of its last try there. */
export function folderSections(
  { role, round }: { role: Role; round?: Turn['round'] },
  { installFailure }: ReadyCheckout,
  setback: Turn['setbacks'][number] | undefined,
  config: Config,
): Section[] {
  const held = round ? 'fixes are in the folder but were' : 'work is in the folder but was';
  return filled([
    [
      'The install failed in the working folder',
      installFailure === null ? null : tail(installFailure || '(no output)', MAX_OUTPUT),
    ],
    [
      role === 'executor'
        ? `Open: your ${held} not pushed, because ${setback?.problem}. Fix that, then report on the whole work again`
        : `Open: your verdict was not posted, because ${setback?.problem}. Correct or drop that, then give the whole verdict again`,
      setback && tail(setback.output || '(no output)', MAX_OUTPUT),
    ],
    [
      "The project's commands",
      gatesOf(config, false)
        .map(({ name, command }) => `${name}: ${command}`)
        .join('\n'),
    ],
  ]);
}

function filled(sections: [title: string, text: string | null | undefined][]): Section[] {
  return sections.flatMap(([title, text]) => (text ? { title, text } : []));
}
