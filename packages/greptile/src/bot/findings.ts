import { type BotFinding, hashText, type InlineComment } from '@agent-loop/core/internal';
import { type Activity, saidOfKind } from './activity.ts';
import type { ListedRemark } from './lists.ts';
import { parseRemark, type Remark } from './remark.ts';
import type { Summary } from './summary.ts';

/** Every finding that the bot still shows. `summary` is its summary of the head, if there is one. */
export function findingsOf(activity: Activity, summary: Summary | null): BotFinding[] {
  const { head, threads } = activity;
  const mentions = [...(summary?.listed ?? []), ...(summary?.findings ?? [])];
  const matched = new Set<ListedRemark>();
  const findings: BotFinding[] = [];

  for (const comment of threads) {
    const remark = parseRemark(comment.body);
    const own = mentions.filter((mention) => pointsTo(mention, comment, remark));
    for (const mention of own) matched.add(mention);
    const commit = own.length > 0 ? head : comment.commit;
    // Its lines were rewritten, and the bot has looked again without repeating it.
    if (comment.isOutdated && commit !== head) continue;
    findings.push(inThread(comment, remark, commit));
  }

  const lists = saidOfKind(activity, 'outside_diff').filter(
    ({ commit }) => commit === null || commit === head,
  );
  const items = [
    ...lists.flatMap(({ what }) => what.findings),
    ...mentions.filter((item) => !matched.has(item)),
  ];
  const seen: ListedRemark[] = [];
  for (const item of items) {
    // The summary repeats what is outside the diff, with less detail.
    if (item.commit === null && item.thread === null && seen.some((other) => isSameRemark(item, other)))
      continue;
    seen.push(item);
    findings.push(withoutThread(item, head));
  }
  return [...new Map(findings.map((finding) => [finding.id, finding])).values()];
}

function pointsTo(item: ListedRemark, comment: InlineComment, remark: Remark): boolean {
  if (item.thread !== null) return item.thread === comment.id;
  return item.commit === null && item.path === comment.path && isSameRemark(item, remark);
}

function isSameRemark(item: ListedRemark, other: Remark): boolean {
  return item.title === null ? item.text === other.text : item.title === other.title;
}

function inThread(comment: InlineComment, remark: Remark, commit: string | null): BotFinding {
  const { id, path, side } = comment;
  const endLine = comment.line ?? 0;
  return {
    id: String(id),
    path,
    startLine: comment.startLine ?? endLine,
    endLine,
    side,
    ...gist(remark),
    thread: id,
    commit,
  };
}

function withoutThread(item: ListedRemark, head: string): BotFinding {
  const { path, startLine, endLine } = item;
  const id =
    item.thread === null
      ? `listed-${hashText(`${path}\n${item.title ?? item.text}`).slice(0, 8)}`
      : String(item.thread);
  return {
    id,
    path,
    startLine,
    endLine,
    side: 'new',
    ...gist(item),
    thread: null,
    commit: item.commit ?? head,
  };
}

/** As in Greptile's own CLI, a finding without a level is a P2. A level that we cannot read blocks. */
function gist({
  severity,
  security,
  text,
  suggestion,
}: Remark): Pick<BotFinding, 'severity' | 'isSecurity' | 'body' | 'suggestion'> {
  const isMinor = severity === null || /^P[2-4]$/.test(severity);
  const level = severity === 'P0' ? severity : isMinor ? 'P2' : 'P1';
  return { severity: level, isSecurity: security, body: text, suggestion };
}
