// What our own posts on a pull request record of its review loop. Nothing else counts rounds or requests.
import * as z from 'zod';
import { type BotFinding, botFindingSchema } from '../../ports/review-bot.ts';
import { claimOf } from '../../rules/findings/wording.ts';
import type { Conversation } from '../../rules/protocol/conversation.ts';
import { hashText } from '../../rules/protocol/marker.ts';
import type { Post } from '../../rules/protocol/post.ts';
import { allLaunches, type LaunchRecord, readLaunchLogs } from '../launch-records.ts';

const decisionSchema = z.object({
  id: z.string(),
  claim: z.string(),
  outcome: z.enum(['fixed', 'unfixed', 'rejected', 'deferred', 'dismissed']),
});

/** The `bot` field of a marker. `head` is the commit that the entry is about. */
const entrySchema = z.intersection(
  z.object({ head: z.string(), maxRounds: z.number() }),
  z.discriminatedUnion('type', [
    /** `after` is the failure that it retries. */
    z.object({ type: z.literal('request'), after: z.string().nullable() }),
    z.object({
      type: z.literal('round'),
      number: z.number(),
      score: z.number().nullable(),
      sameScoreCount: z.number(),
      pushed: z.string().nullable(),
      /** Why nothing was pushed. */
      problem: z.string().nullable(),
      /** The agent failed or gave up, so the findings never had their turn. */
      isBlocked: z.boolean().optional(),
      flags: z.array(z.string()),
      decisions: z.array(decisionSchema),
    }),
    /** It holds the findings, so that they stay open even when the bot stops showing them. */
    z.object({
      type: z.literal('escalation'),
      findings: z.array(botFindingSchema.extend({ claim: z.string() })),
    }),
    z.object({ type: z.literal('dismissal'), decisions: z.array(decisionSchema) }),
    z.object({
      type: z.literal('import'),
      rounds: z.number(),
      score: z.number().nullable(),
      sameScoreCount: z.number(),
    }),
    z.object({ type: z.literal('no-credit'), reason: z.string(), until: z.number() }),
    z.object({ type: z.literal('ending') }),
  ]),
);

export type Entry = z.infer<typeof entrySchema>;
/** What became of one finding. */
export type Decision = z.infer<typeof decisionSchema>;
export type Recorded<Type extends Entry['type'] = Entry['type']> = Extract<Entry, { type: Type }> & {
  post: Post;
};

/** Oldest first. */
export function readRecord({ timeline }: Conversation): Recorded[] {
  return timeline.flatMap((post) => {
    const entry =
      post.place === 'comment' && post.marker?.bot ? entrySchema.safeParse(post.marker.bot).data : null;
    return entry ? { ...entry, post } : [];
  });
}

export function entriesOf<Type extends Entry['type']>(record: Recorded[], type: Type): Recorded<Type>[] {
  return record.filter((entry) => entry.type === type) as Recorded<Type>[];
}

export function isPosted({ markers }: Conversation, id: string): boolean {
  return markers.some((marker) => marker.id === id);
}

/** The same for a finding that the bot repeats word for word, at the same level, in a new thread. */
export function claimKeyOf(finding: BotFinding & { claim?: string }): string {
  const { path, severity, isSecurity, body } = finding;
  return finding.claim ?? hashText(JSON.stringify([path, severity, isSecurity, claimOf(body)]));
}

/** A round that was cut off between its push and its post still shows in the launch records. */
export function countBotRounds(record: Recorded[], conversation: Conversation, pull: PullHead): number {
  return Math.max(
    0,
    ...earlierFixes(conversation, pull).map(({ round }) => round),
    ...entriesOf(record, 'round').map(({ number }) => number),
    ...entriesOf(record, 'import').map(({ rounds }) => rounds),
  );
}

/** A round whose runner may have pushed and died, so that its flags and questions are on that disk alone. */
export function findUnpostedRound(
  record: Recorded[],
  conversation: Conversation,
  pull: PullHead,
): number | null {
  const posted = entriesOf(record, 'round').map(({ number }) => number);
  const launches = allLaunches(readLaunchLogs(conversation.timeline));
  const unposted = earlierFixes(conversation, pull).find(({ round, spend, state, runner, at }) => {
    // A runner that comes back to find a later round closes its record, and posts nothing.
    const wasTakenOver = launches.some((other) => other.runner !== runner && other.at > at);
    return spend !== null && !posted.includes(round) && (state === 'open' || wasTakenOver);
  });
  return unposted?.round ?? null;
}

type PullHead = { number: number; head: string };

/** The launches of `fix` on heads that have since been replaced. */
function earlierFixes(
  { timeline }: Conversation,
  pull: PullHead,
): (LaunchRecord & { runner: string; round: number })[] {
  return allLaunches(readLaunchLogs(timeline))
    .filter(
      ({ id, task, head }) => task === 'fix' && head !== pull.head && id.startsWith(`bot-${pull.number}-`),
    )
    .map((launch) => ({ ...launch, round: Number(/-round-(\d+)-/.exec(launch.id)?.[1] ?? 0) }));
}
