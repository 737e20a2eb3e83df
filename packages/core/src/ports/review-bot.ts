import * as z from 'zod';
import { findingSchema } from '../model/finding.ts';
import type { Author, Check, PullSnapshot } from '../model/snapshot.ts';

export const botFindingSchema = findingSchema.extend({
  /** The inline comment to reply to; null when there is none. */
  thread: z.number().nullable(),
  /** The newest commit on which the bot raised it, if it says. */
  commit: z.string().nullable(),
});

/** Its id stays the same for as long as the bot shows it. */
export type BotFinding = z.infer<typeof botFindingSchema>;

/** A finished review of the head. */
export interface BotVerdict {
  kind: 'verdict';
  commit: string;
  /** From 0 to 5; null when the bot gave none. */
  score: number | null;
  /** Everything that it still shows, including what it raised on earlier commits. */
  findings: BotFinding[];
  /** What it says of the change as a whole; empty when it says nothing. */
  summary: string;
  /** When it was given, by the forge's clock. */
  at: number;
  /** True when nothing confirms that all its findings have been posted yet. */
  mayGrow: boolean;
}

/** Where the bot's review of the head stands. Each `reason` is our own sentence, never the bot's. */
export type BotReading =
  | BotVerdict
  | { kind: 'running'; since: number | null }
  | { kind: 'skipped'; reason: string; at: number }
  | { kind: 'out-of-credit'; reason: string; at: number }
  /** `id` tells one failure from the next. It may gain a `-suffix` as more of one failure shows. */
  | { kind: 'error'; id: string; at: number }
  /** It has finished, and part of what it wrote cannot be read. Asking again would not help. */
  | { kind: 'unreadable'; reason: string }
  /** The snapshot does not show whether a review is running. */
  | { kind: 'unknown'; reason: string }
  /** `finishedAt` is set when a review of the head has ended, and its verdict does not show. */
  | { kind: 'no-verdict'; reason: string; finishedAt?: number };

/** A bot that reviews pull requests on the forge. It does no I/O: all that it says is in the snapshot. */
export interface ReviewBot {
  /** As people write it: `Greptile`. */
  name: string;
  /** The comment that asks for a review. */
  trigger: string;
  /** Where no comment starts a review: the login to request one from. `trigger` then only records that. */
  reviewer?: string;
  /** The bots that this one stands for, where the block names several. */
  members?: ReviewBot[];
  /** Whether somebody's comment asks for one. */
  isTrigger(text: string): boolean;
  isAuthor(author: Author): boolean;
  ownsCheck(check: Check): boolean;
  /** What it does not recognise is never a verdict. */
  read(snapshot: PullSnapshot): BotReading;
}
