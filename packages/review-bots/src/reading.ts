// Where the review of the head stands, for any bot that gives no score.
import {
  type Author,
  type BotFinding,
  type BotReading,
  hashText,
  type InlineComment,
  type PullSnapshot,
  proseOf,
  type ReviewBot,
  titleOf,
} from '@agent-loop/core/internal';
import type { BotFormat, Reviewed, Statement } from './format.ts';

type Said<What = Statement> = What & { commit?: string; id: string; at: number };

export function botFrom(format: BotFormat): ReviewBot {
  const { name, trigger, reviewer, ownsCheck, logins, triggers } = format;
  const bot: ReviewBot = {
    name,
    trigger,
    reviewer,
    ownsCheck,
    isTrigger: (text) => triggers?.test(proseOf(text)) ?? false,
    isAuthor: (author: Author) => author?.isBot === true && logins.includes(author.login.toLowerCase()),
    read: (snapshot) => read(format, bot, snapshot),
  };
  return bot;
}

function read(format: BotFormat, bot: ReviewBot, snapshot: PullSnapshot): BotReading {
  const { pull, checks, headArrivedAt, inlineComments } = snapshot;
  if (checks === null) return { kind: 'unknown', reason: 'the checks cannot be read' };
  const run = checks.filter(bot.ownsCheck).sort((left, right) => right.id - left.id)[0];
  if (run?.state === 'pending') return { kind: 'running', since: run.startedAt };

  const said = statementsOf(format, bot, snapshot);
  const ofRun = run ? (format.readCheck?.(run) ?? []) : [];
  said.push(
    ...ofRun.map((what) => ({ ...what, commit: pull.head, id: `run-${run?.id}`, at: run?.completedAt ?? 0 })),
  );
  const ofHead = said
    .filter(({ commit, kind, at }) => {
      if (commit !== undefined) return pull.head.startsWith(commit);
      return kind === 'reviewed' ? wasStartedOnHead(bot, snapshot, at) : at >= (headArrivedAt ?? 0);
    })
    .sort((left, right) => left.at - right.at);
  const running = ofHead.findLast(({ kind }) => kind === 'running');
  if (running) return { kind: 'running', since: running.at };

  const threads = inlineComments.filter(
    ({ author, inReplyTo }) => bot.isAuthor(author) && inReplyTo === null,
  );
  const last =
    ofHead.findLast(({ kind }) => kind === 'unreadable') ??
    ofHead.findLast(({ kind }) => kind !== 'no-verdict') ??
    ofHead.at(-1);
  const reviews = ofHead.filter(isReviewed);
  const raised = threads.findLast(({ commit }) => commit === pull.head);
  // A review of the head stands when a further one is refused. Findings show one even without its body.
  if (
    last?.kind === 'unreadable' ||
    (reviews.length === 0 && (!raised || (last && last.kind !== 'no-verdict')))
  ) {
    return refusal(last);
  }
  const earlier = said.filter(isReviewed);
  const at = Math.max(raised?.createdAt ?? 0, ...reviews.map((review) => review.at));
  const posted = threads.length + earlier.flatMap(({ findings = [] }) => findings).length;
  if (reviews.some(({ count }) => count > posted) || (!raised && reviews.some(announcesThreads)))
    return { kind: 'no-verdict', reason: 'the findings that it counts cannot all be found', finishedAt: at };
  const findings = [...inThreads(format, threads, earlier, pull.head), ...inBodies(bot, earlier, pull.head)];
  const mayGrow = reviews.every((review) => review.mayGrow);
  return { kind: 'verdict', commit: pull.head, score: null, findings, summary: '', at, mayGrow };
}

function isReviewed(said: Said): said is Said<Reviewed> {
  return said.kind === 'reviewed';
}

/** A count with no levels to it is of new threads, so older ones cannot make it up. */
function announcesThreads({ count, findings = [], levels }: Reviewed): boolean {
  return levels === undefined && count > findings.length;
}

function refusal(said: Said | undefined): BotReading {
  switch (said?.kind) {
    case 'error':
      return { kind: 'error', id: `${said.id}@${said.at}`, at: said.at };
    case 'skipped':
    case 'out-of-credit':
      return { kind: said.kind, reason: said.reason, at: said.at };
    case 'unreadable':
    case 'no-verdict':
      return { kind: said.kind, reason: said.reason };
    default:
      return { kind: 'no-verdict', reason: 'it has not reviewed this commit' };
  }
}

function statementsOf(format: BotFormat, bot: ReviewBot, { comments, reviews }: PullSnapshot): Said[] {
  const said: Said[] = [];
  for (const { id, author, body, updatedAt } of comments) {
    if (!bot.isAuthor(author)) continue;
    said.push(
      ...format.readPost(body, false).map((what) => ({ ...what, id: `comment-${id}`, at: updatedAt })),
    );
  }
  for (const { id, author, body, state, commit, submittedAt } of reviews) {
    // A reply in a thread comes with an empty review.
    if (!bot.isAuthor(author) || state === 'DISMISSED' || body.trim() === '') continue;
    for (const what of format.readPost(body, true))
      said.push({ ...what, commit: what.commit ?? commit ?? undefined, id: `review-${id}`, at: submittedAt });
  }
  return said.sort((left, right) => left.at - right.at);
}

/** A verdict that names no commit may be the late one of the head before. */
function wasStartedOnHead(
  bot: ReviewBot,
  { pull, headArrivedAt, comments }: PullSnapshot,
  endedAt: number,
): boolean {
  if (headArrivedAt === null || endedAt < headArrivedAt) return false;
  const isRequest = ({ author, body, createdAt }: PullSnapshot['comments'][number]): boolean =>
    createdAt >= headArrivedAt && createdAt <= endedAt && !bot.isAuthor(author) && bot.isTrigger(body);
  return headArrivedAt <= pull.createdAt || comments.some(isRequest);
}

function inThreads(
  format: BotFormat,
  threads: InlineComment[],
  reviews: Reviewed[],
  head: string,
): BotFinding[] {
  const levels = new Map(reviews.flatMap((review) => review.levels ?? []));
  return threads.flatMap(({ id, body, path, line, startLine, side, commit, isOutdated }) => {
    const remark = format.readThread(body);
    // Its lines were rewritten, and the bot has looked again without repeating it.
    if (remark === null || (isOutdated && commit !== head)) return [];
    const place = { path, startLine: startLine ?? line ?? 0, endLine: line ?? 0, side };
    const severity = levels.get(id) ?? remark.severity;
    return { id: String(id), ...place, ...remark, severity, thread: id, commit, hasNoScore: true };
  });
}

/** Of every review: these bots do not repeat a finding that still holds. */
function inBodies(bot: ReviewBot, reviews: Said<Reviewed>[], head: string): BotFinding[] {
  const findings = reviews.flatMap(({ findings: own = [], commit = head }) => {
    const seen = new Map<string, number>();
    return own.map((finding): BotFinding => {
      const key = `${finding.path}\n${titleOf(finding)}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      const id = `${bot.name.toLowerCase()}-${hashText(`${key}\n${seen.get(key)}`).slice(0, 8)}`;
      const raisedOn = head.startsWith(commit) ? head : commit;
      return { id, ...finding, side: 'new', thread: null, commit: raisedOn, hasNoScore: true };
    });
  });
  return [...new Map(findings.map((finding) => [finding.id, finding])).values()];
}
