// A stand-in for Greptile's GitHub app. It writes the current format, as the samples show it.
import type { StandInRepo } from '../../server/stand-in-repo.ts';
import type { PullRecord } from '../../server/state/records.ts';
import { type BotRemark, inlineBody, NOTICES, summaryBody } from './bodies.ts';

export const GREPTILE_LOGIN = 'greptile-apps[bot]';
const AS_BOT = { as: GREPTILE_LOGIN };
const CHECK = { name: 'Greptile Review', app: 'greptile-apps' };

export type { BotRemark };

interface BotReview {
  score: number | null;
  remarks?: BotRemark[];
}

/** A review, a refusal, no answer at all, or a check run that never ends. */
export type BotAnswer = BotReview | keyof typeof NOTICES | 'silence' | 'hang';

/** `count` is 1 the first time that it is called on. `read` gives a file of the head. */
export type BotScript = (request: { count: number; read(path: string): string }) => BotAnswer;

export interface BotOptions {
  /** Greptile's `triggerOnUpdates`, which is off by default. */
  reviewsPushes?: boolean;
  /** How long a review's check run is in progress. With 0 it answers at once. */
  delayMs?: number;
}

export interface GreptileBot {
  /** The head at each call, answered or not. */
  calls: string[];
  /** Of the reviews that it has posted. */
  scores: (number | null)[];
  close(): void;
}

/** It answers when a pull request opens, and when a comment mentions it. */
export function installGreptileBot(
  repo: StandInRepo,
  script: BotScript,
  options: BotOptions = {},
): GreptileBot {
  const calls: string[] = [];
  const scores: GreptileBot['scores'] = [];
  const summaries = new Map<number, { id: number; reviews: number }>();
  const timers: NodeJS.Timeout[] = [];

  function publish(number: number, head: string, { score, remarks = [] }: BotReview): void {
    const threads = remarks.map((remark) => {
      const { path, line } = remark;
      return {
        remark,
        id: repo.inlineComment(number, { path, line, body: inlineBody(remark), commit: head, ...AS_BOT }),
      };
    });
    scores.push(score);
    const earlier = summaries.get(number);
    const reviews = (earlier?.reviews ?? 0) + 1;
    const body = summaryBody({ repoUrl: repo.state.webUrl, number, head, score, reviews, threads });
    if (earlier) repo.editComment(earlier.id, body);
    summaries.set(number, { id: earlier?.id ?? repo.comment(number, body, AS_BOT), reviews });
    repo.setCheck(head, {
      ...CHECK,
      conclusion: 'success',
      summary: `1 file reviewed, ${remarks.length} comments added.`,
    });
  }

  function respond({ number, head }: PullRecord): void {
    const answer = script({ count: calls.push(head), read: (path) => repo.file(path, head) ?? '' });
    if (answer === 'skipped') repo.comment(number, NOTICES[answer], AS_BOT);
    else if (answer === 'out-of-credit') repo.review(number, { body: NOTICES[answer], ...AS_BOT });
    else if (answer !== 'silence') runCheck(number, head, answer);
  }

  function crash(number: number, head: string): void {
    repo.comment(number, NOTICES.error, AS_BOT);
    repo.setCheck(head, { ...CHECK, conclusion: 'neutral' });
  }

  function runCheck(number: number, head: string, answer: BotReview | 'error' | 'hang'): void {
    repo.setCheck(head, { ...CHECK, status: 'in_progress' });
    if (answer === 'hang') return;
    const finish = (): void => (answer === 'error' ? crash(number, head) : publish(number, head, answer));
    if (options.delayMs) timers.push(setTimeout(finish, options.delayMs));
    else finish();
  }

  repo.events.on('pull-opened', (pull) => pull.isDraft || respond(pull));
  repo.events.on('pull-head', (pull) => options.reviewsPushes && respond(pull));
  repo.events.on('comment', ({ number, author, body }) => {
    const pull = repo.pulls().find((each) => each.number === number);
    if (pull && author.login !== GREPTILE_LOGIN && body.includes('@greptile')) respond(pull);
  });
  return { calls, scores, close: () => timers.splice(0).forEach(clearTimeout) };
}
