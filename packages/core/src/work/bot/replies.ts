// The operator's part: `dismiss`, `retry`, or an answer in words to an escalation.
import type { BotFinding } from '../../ports/review-bot.ts';
import { follows, isOperators, type Post } from '../../rules/protocol/post.ts';
import { entriesOf, type Recorded } from './record.ts';
import type { BotFacts } from './requests.ts';

/** A finding that is the operator's to settle. */
export interface Escalation {
  finding: BotFinding & { claim: string };
  /** The operator's `dismiss`. Only that, and no agent's reading of other words, settles it by itself. */
  dismissedBy: Post | null;
  /** Other words, with which the finding is triaged again. */
  answers: Post[];
}

function wordsOf({ text }: Post): string[] {
  return text
    .toLowerCase()
    .split(/[\s`*_,.!#"'“”]+/)
    .filter(Boolean);
}

function repliesAfter({ conversation, bot }: BotFacts, post: Post): Post[] {
  return conversation.timeline.filter(
    (reply) =>
      isOperators(reply) &&
      follows(reply, post) &&
      !(reply.kind === 'acknowledgement' && bot.isTrigger(reply.text)),
  );
}

export function isRetry(post: Post): boolean {
  return wordsOf(post).join(' ') === 'retry';
}

/** The operator's `retry` since the last round. */
export function retriesOf(facts: BotFacts, record: Recorded[]): Post[] {
  const round = entriesOf(record, 'round').at(-1);
  return round ? repliesAfter(facts, round.post).filter(isRetry) : [];
}

export function openEscalations(facts: BotFacts, record: Recorded[]): Escalation[] {
  const open = new Map<string, { finding: Escalation['finding']; question: Post; first: Post }>();
  const everAsked = new Set<string>();
  for (const entry of record) {
    if (entry.type === 'escalation') {
      for (const finding of entry.findings) {
        open.set(finding.id, {
          finding,
          question: entry.post,
          first: open.get(finding.id)?.first ?? entry.post,
        });
        everAsked.add(finding.id);
      }
    } else if ('decisions' in entry) {
      for (const { id, outcome } of entry.decisions) if (outcome !== 'unfixed') open.delete(id);
    }
  }
  /** The ids that a comment dismisses; null when it says anything else. */
  const dismissedIn = (post: Post): string[] | null => {
    const [verb, ...ids] = wordsOf(post);
    if (verb !== 'dismiss') return null;
    if (ids.length === 0 || ids.join() === 'all') return [...everAsked];
    return ids.every((id) => everAsked.has(id)) ? ids : null;
  };
  return [...open.values()].map(({ finding, question, first }) => {
    const replies = repliesAfter(facts, question);
    // A round that tried and failed has used up the answers before it.
    const tried = entriesOf(record, 'round').findLast(({ decisions }) =>
      decisions.some(({ id }) => id === finding.id),
    );
    const isInWords = (post: Post): boolean => dismissedIn(post) === null;
    const fresh = replies.filter((post) => isInWords(post) && (!tried || follows(post, tried.post)));
    // Those that such a round left open start no other, but go into the next.
    const leftOpen = repliesAfter(facts, first).filter(
      (post) => isInWords(post) && facts.conversation.operatorText.some((text) => text.post.key === post.key),
    );
    return {
      finding,
      dismissedBy: replies.find((post) => dismissedIn(post)?.includes(finding.id)) ?? null,
      answers: fresh.length > 0 ? [...new Set([...leftOpen, ...fresh])] : [],
    };
  });
}
