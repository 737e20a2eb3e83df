import type { Author, BotFinding, BotReading, PullSnapshot, ReviewBot } from '@agent-loop/core/internal';
import type { MemoryRepo } from '../memory/repo.ts';
import { MINUTE, SECOND } from './timeline.ts';
import type { World } from './world.ts';

const AS_BOT = { as: 'critic[bot]' };
const TRIGGER = '@critic review';

const isAuthor = (author: Author): boolean => author?.login === AS_BOT.as;

function read({ comments, pull }: PullSnapshot): BotReading {
  const newest = comments.findLast(({ author, body }) => isAuthor(author) && body.startsWith(pull.head));
  return newest ? JSON.parse(newest.body.slice(pull.head.length)) : { kind: 'no-verdict', reason: 'silent' };
}

/** A stand-in for a review bot. Each of its comments is a commit, then what it says of that as JSON. */
export const scriptedBot: ReviewBot = {
  name: 'Critic',
  trigger: TRIGGER,
  isTrigger: (text) => text.startsWith(TRIGGER),
  isAuthor,
  ownsCheck: () => false,
  read,
};

function post(repo: MemoryRepo, number: number, commit: string, reading: BotReading): void {
  repo.comment(number, commit + JSON.stringify(reading), AS_BOT);
}

/** The bot's verdict, with a finding of each of these levels. Every other one has a thread. */
export function postVerdict(
  repo: MemoryRepo,
  number: number,
  commit: string,
  levels: readonly BotFinding['severity'][],
): BotFinding[] {
  const findings = levels.map((severity, index): BotFinding => {
    const id = `${commit.slice(0, 7)}-${repo.state.nextId()}`;
    const remark = { path: `file-${id}.js`, body: `Fault ${id}` };
    const thread = index % 2 === 0 ? repo.inlineComment(number, { ...remark, line: 1, ...AS_BOT }) : null;
    const place = { startLine: 1, endLine: 1, side: 'new' } as const;
    return { id, ...remark, ...place, severity, isSecurity: false, suggestion: null, thread, commit };
  });
  const score = levels.every((level) => level === 'P2') ? 5 : 3;
  const at = repo.state.stamp();
  post(repo, number, commit, { kind: 'verdict', commit, score, findings, summary: '', at, mayGrow: false });
  return findings;
}

/** It reviews when it is asked, and in some histories each push. It can fail, or say nothing. */
export function runBot(world: World): void {
  const { repo, dice, timeline, truth } = world;
  const reviewsPushes = dice.chance(0.5);
  const seen = new Set<string | number>();
  const reviewed = new Set<string>();

  function review(number: number, head: string): void {
    if (reviewed.has(head) || world.strikes('agentMishaps')) return;
    if (world.strikes('failedCalls')) {
      post(repo, number, head, { kind: 'error', id: `e${repo.state.nextId()}`, at: repo.state.stamp() });
      world.did('bot', `fails on ${head.slice(0, 7)}`);
      return;
    }
    const count = dice.chance(world.isCalm ? 0.15 : 0.7) ? dice.between(1, 3) : 0;
    const levels = Array.from({ length: count }, () => dice.oneOf(['P0', 'P1', 'P1', 'P1', 'P2'] as const));
    reviewed.add(head);
    truth.noteBotVerdict(head, postVerdict(repo, number, head, levels));
    world.did('bot', `finds [${levels.join(' ')}] on ${head.slice(0, 7)}`);
  }

  world.watchers.push(() => {
    for (const { number, head, state } of truth.ourPulls()) {
      const request = repo.state.record(number).comments.findLast(({ body }) => body.startsWith(TRIGGER));
      for (const cause of [reviewsPushes ? head : undefined, request?.id]) {
        if (cause === undefined || state !== 'open' || seen.has(cause)) continue;
        seen.add(cause);
        timeline.after(dice.between(2 * SECOND, MINUTE), () => review(number, head));
      }
    }
  });
}
