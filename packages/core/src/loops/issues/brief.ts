import type { Brief, Section } from '../../model/brief.ts';
import type { Conversation } from '../../rules/protocol/conversation.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import { keyOfConflict } from '../../rules/readiness/assess.ts';
import { keyOfCheck } from '../../rules/readiness/ci.ts';
import { tail } from '../../rules/text/excerpts.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { ADDRESS, IMPLEMENT, QA, REVIEW } from '../../tasks/pull-instructions.ts';
import { threadSections } from '../../tasks/thread-sections.ts';
import type { ReadyCheckout } from '../../work/checkout.ts';
import { gatesOf } from '../../work/gates.ts';
import type { Job } from './journal.ts';
import { type Materials, type OpenPull, type Situation, threadOf } from './situation.ts';

const MAX_OUTPUT = 8000;
const INSTRUCTIONS = { implement: IMPLEMENT, address: ADDRESS, review: REVIEW, qa: QA };

export interface BriefSources {
  task: keyof typeof INSTRUCTIONS;
  checkout: ReadyCheckout;
  conversation: Conversation;
  materials: Materials;
}

/** Something for the agent to settle, and the key that says it was handed over. */
interface OpenItem {
  key: string;
  section: Section;
}

/** The brief of a job, and the keys of the open items that it holds. */
export function composeBrief(
  situation: Situation,
  job: Job,
  sources: BriefSources,
): Pick<Job, 'brief' | 'answers'> {
  const { task, checkout, conversation, materials } = sources;
  const { open } = situation;
  const thread = threadSections(conversation, openKeys(job, conversation, open));
  const items = task === 'address' && open ? machineItems(open, checkout, materials) : [];
  const brief: Brief = {
    id: `${job.id}-${job.setbacks.length}`,
    task,
    role: job.role,
    workdir: checkout.workdir,
    title: `${task} #${threadOf(situation)}`,
    issue: (situation.issue ?? open?.snapshot.linkedIssue)?.issue.number,
    pr: open?.snapshot.pull.number,
    head: job.head ?? undefined,
    instructions: INSTRUCTIONS[task],
    sections: [
      ...issueSection(situation, conversation),
      ...(open ? [pullSection(open, job)] : []),
      ...thread.sections,
      ...items.map((item) => item.section),
      ...worktreeSections(situation, job, checkout),
      ...materials.rules,
    ],
    threads: task === 'address' ? thread.threads.map((id) => ({ id })) : undefined,
  };
  const issueKey = conversation.issueKey === null ? [] : [conversation.issueKey];
  const claims = task === 'implement' ? claimKeys(conversation) : [];
  return { brief, answers: [...issueKey, ...claims, ...thread.answers, ...items.map((item) => item.key)] };
}

/** A claim is the one post that our executors leave unmarked. One that lands after the brief answers nothing. */
function claimKeys({ timeline }: Conversation): string[] {
  return timeline.filter(({ role, marker }) => role === 'executor' && !marker).map(({ key }) => key);
}

function openKeys(
  { role }: Job,
  { operatorText, findings, threads }: Conversation,
  open: OpenPull | null,
): Set<string> {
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

function issueSection({ issue, open }: Situation, { issueKey, hasIssueChanged }: Conversation): Section[] {
  const linked = (open?.snapshot.linkedIssue ?? issue)?.issue;
  if (linked === undefined || issueKey === null) return [];
  const title = hasIssueChanged
    ? `Open: issue #${linked.number}, changed since the work began`
    : `Issue #${linked.number}`;
  return [{ title, text: `${visibleText(linked.title)}\n\n${visibleText(linked.body)}` }];
}

function pullSection({ snapshot: { pull }, ci }: OpenPull, job: Job): Section {
  const checks = ci.checks.map(({ name, state }) => `${name}: ${state}`).join(', ');
  const facts = `Base: ${pull.base}\nHead: ${job.head}\nCI: ${ci.state}${checks && ` (${checks})`}`;
  const body = readMarker(pull.body)?.text ?? pull.body;
  return {
    title: `Pull request #${pull.number}`,
    text: `${visibleText(pull.title)}\n${facts}\n\n${visibleText(body)}`,
  };
}

function machineItems({ ci, snapshot }: OpenPull, checkout: ReadyCheckout, { logs }: Materials): OpenItem[] {
  const items = ci.checks
    .filter((check) => check.state === 'failed')
    .map((check): OpenItem => {
      const log = logs[keyOfCheck(check)] ?? (check.summary || 'It has no log that can be read.');
      return {
        key: keyOfCheck(check),
        section: {
          title: 'Open: a failing check',
          text: `${check.name}: ${check.detail}\n\n${tail(log, MAX_OUTPUT)}`,
        },
      };
    });
  if (checkout.conflicts.length === 0 && snapshot.mergeable !== false) return items;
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

function worktreeSections(
  { config, open }: Situation,
  job: Job,
  { installFailure, conflicts }: ReadyCheckout,
): Section[] {
  const setback = job.setbacks.at(-1);
  const sections: [string, string | null | undefined][] = [
    ['Flagged changes', job.role === 'executor' ? null : job.change?.flags.join('\n')],
    [
      'Open: a merge conflict with commits already on the branch, in these files',
      open ? null : conflicts.join('\n'),
    ],
    [
      'The install failed in the working folder',
      installFailure === null ? null : tail(installFailure || '(no output)', MAX_OUTPUT),
    ],
    [
      `Open: your work is in the folder but was not pushed, because ${setback?.problem}. Fix that, then report on the whole work again`,
      setback && tail(setback.output || '(no output)', MAX_OUTPUT),
    ],
    [
      "The project's commands",
      gatesOf(config, false)
        .map(({ name, command }) => `${name}: ${command}`)
        .join('\n'),
    ],
  ];
  return sections.flatMap(([title, text]) => (text ? { title, text } : []));
}
