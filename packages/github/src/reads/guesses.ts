// What a snapshot has to ask for is mostly what the last one asked for. A guess at that lets all its requests go
// out at once. No answer is taken from a guess, and the snapshot's last request shows whether it was right.

import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { PullReading } from './shapes.ts';

const MAX_GUESSES = 100;

export interface Guess {
  reading: PullReading;
  previousHead: string | undefined;
  hasIssue: boolean;
}

export interface Guesses {
  keep(reading: PullReading, found: Omit<Guess, 'reading'>): void;
  /** Each is given once, so that a reading that failed is not tried in the same way again. */
  take(number: number): Guess | undefined;
}

export function createGuesses(): Guesses {
  const guesses = new LRUCache<number, Guess>({ max: MAX_GUESSES });
  return {
    keep(reading, found) {
      guesses.set(reading.pull.number, { ...found, reading: structuredClone(reading) });
    },
    take(number) {
      const guess = guesses.get(number);
      guesses.delete(number);
      return guess;
    },
  };
}

/** Any difference makes it wrong, but for those that every comment and label bring. */
export function wasRight({ reading }: Guess, found: PullReading): boolean {
  const { updatedAt, labels } = found.pull;
  return isDeepStrictEqual({ ...reading, pull: { ...reading.pull, updatedAt, labels } }, found);
}
