// All that the operator reads about one job before deciding. An outsider's words are in it only to be approved.
import { UsageError } from '../../model/errors.ts';
import type { Proof } from '../../model/proof.ts';
import { shortSha } from '../../model/reason.ts';
import { roleName } from '../../model/roles.ts';
import type { Issue, Pull } from '../../model/snapshot.ts';
import type { Forge } from '../../ports/forge.ts';
import { findApprovable } from '../../rules/approvals/index.ts';
import { describeSpend } from '../../rules/budgets/budget.ts';
import type { Config } from '../../rules/config/config.ts';
import { proofOfHead } from '../../rules/proof/record.ts';
import { asShown, type ShownApprovable } from '../../rules/protocol/approvable.ts';
import {
  type Conversation,
  readConversation,
  readIssueConversation,
} from '../../rules/protocol/conversation.ts';
import { readMarker } from '../../rules/protocol/marker.ts';
import type { Post } from '../../rules/protocol/post.ts';
import { parsePrefix } from '../../rules/protocol/prefix.ts';
import { isTrusted } from '../../rules/protocol/trust.ts';
import { visibleText } from '../../rules/text/visible-text.ts';
import { allLaunches, readLaunchLogs } from '../../work/launch-records.ts';
import { isoTime } from '../status/status.ts';

/** The executor's own table, for which the proof stands. */
const CRITERIA_PART = /^## Acceptance criteria and evidence\n[\s\S]*?(?=^## |(?![\s\S]))/m;
const OUR_LINES = /^(?:## What and why|Closes #\d+)\s*$/gm;

export interface JobDetail {
  /** Null without a pull request. The proof and the diff are this commit's. */
  head: string | null;
  asked: string | null;
  description: string | null;
  /** What the open question says after its first line. */
  question: string | null;
  /** The executor's newest answer to what was open. It may say why it went no further. */
  lastAnswer: string | null;
  /** What `approve` would approve, and the hash of that. It may be an outsider's text. */
  approval: ShownApprovable | null;
  proof: Proof | null;
  findings: { key: string; text: string; answer: string | null }[];
  /** Null where the forge gives none, as for a very large one. */
  diff: string | null;
  timeline: { key: string; at: string; who: string; text: string }[];
}

/** `number` is the pull request's where there is one. */
export async function readJobDetail(forge: Forge, config: Config, number: number): Promise<JobDetail> {
  const snapshot = await forge.snapshot(number);
  const issue = snapshot ? snapshot.linkedIssue : await forge.issue(number);
  const conversation = snapshot
    ? readConversation(snapshot, config)
    : issue && readIssueConversation(issue, config);
  if (conversation === null) throw new UsageError(`there is no issue or pull request #${number}`);
  const trusted = (item: Issue | Pull | undefined): string | null =>
    item && isTrusted(item.author, config)
      ? visibleText(readMarker(item.body)?.text ?? item.body).trim() || item.title
      : null;
  const approvable = findApprovable({ issue, snapshot, config });
  const [question] = conversation.questions;
  const answer = conversation.timeline.findLast(({ marker }) => marker?.kind === 'summary');
  return {
    head: snapshot?.pull.head ?? null,
    asked: trusted(issue?.issue),
    description: trusted(snapshot?.pull)?.replace(CRITERIA_PART, '').replace(OUR_LINES, '').trim() ?? null,
    question: question
      ? wordsOf(question)
          .replace(/^.*/, '')
          .replace(/\n\W*Reply with\b.*$/i, '')
          .trim()
      : null,
    lastAnswer: answer ? wordsOf(answer) : null,
    approval: approvable && asShown(approvable),
    proof: (snapshot && proofOfHead({ snapshot, conversation, config })?.record) ?? null,
    findings: findingsOf(conversation),
    diff: (snapshot && (await forge.pullDiff?.(number))) ?? null,
    timeline: timelineOf(conversation),
  };
}

function wordsOf({ text }: Post): string {
  return visibleText(parsePrefix(text)?.text ?? text).trim();
}

function findingsOf({ timeline, threads }: Conversation): JobDetail['findings'] {
  const answerTo = (finding: Post, among: Post[]): string | null => {
    const answer = among.find(
      ({ role, marker, createdAt }) =>
        role === 'executor' &&
        (marker ? marker.answers?.includes(finding.key) : createdAt > finding.createdAt),
    );
    return answer ? wordsOf(answer) : null;
  };
  const inSummary = timeline
    .filter(({ kind }) => kind === 'findings')
    .map((post) => ({ key: post.key, text: wordsOf(post), answer: answerTo(post, timeline) }));
  const onLines = threads.flatMap(({ path, line, posts: [first, ...replies] }) => {
    if (first === undefined) return [];
    const place = `\`${path.replaceAll('`', '')}${line === null ? '' : `:${line}`}\``;
    return { key: first.key, text: `${place} ${wordsOf(first)}`, answer: answerTo(first, replies) };
  });
  return [...inSummary, ...onLines];
}

function timelineOf({ timeline, threads }: Conversation): JobDetail['timeline'] {
  const posts = [...timeline, ...threads.flatMap((thread) => thread.posts)]
    .filter(({ marker }) => marker?.kind !== 'launches' && marker?.proofTable === undefined)
    .map((post) => ({
      key: post.key,
      at: post.createdAt,
      who: post.role ? roleName(post.role) : post.login,
      text: wordsOf(post),
    }));
  const turns = allLaunches(readLaunchLogs(timeline)).map(({ id, at, role, task, head, spend }) => {
    const cost = spend && describeSpend(spend);
    const text = `Took a turn: ${task}${head ? ` on ${shortSha(head)}` : ''}${cost ? `, for ${cost}` : ''}.`;
    return { key: id, at, who: roleName(role), text };
  });
  return [...posts, ...turns]
    .sort((left, right) => left.at - right.at)
    .map((event) => ({ ...event, at: isoTime(event.at) }));
}
