import { describeTotal, type Report, type Spend, totalOf } from '@agent-loop/core/internal';
import type { Line } from '../terminal/layout.ts';
import { describeSpan } from '../terminal/times.ts';

const HEADINGS = {
  'merge-ready': 'Ready to merge',
  question: 'Asked you',
  parked: 'Parked',
  merged: 'Merged',
};

/** Any of these means that the last word on that number no longer holds. */
const MOVES_ON = ['turn-started', 'not-ready', 'waiting'];

/** What a run did, from its own events. */
export class RunSummary {
  private startedAt: number | null = null;
  private readonly spends: Spend[] = [];
  private readonly lastWord = new Map<number, string>();

  note({ event, number, turn }: Report, now: number): void {
    if (event === 'started') this.startedAt = now;
    if (turn?.spend) this.spends.push(turn.spend);
    if (number === undefined) return;
    if (event in HEADINGS) this.lastWord.set(number, event);
    else if (MOVES_ON.includes(event) && (event !== 'waiting' || this.lastWord.get(number) === 'merge-ready'))
      this.lastWord.delete(number);
  }

  /** None for a run that was refused before it started. */
  lines(now: number): Line[] {
    if (this.startedAt === null) return [];
    const groups = Object.entries(HEADINGS).flatMap(([event, heading]): Line | [] => {
      const numbers = [...this.lastWord].flatMap(([number, word]) => (word === event ? `#${number}` : []));
      return numbers.length > 0 ? { lead: '  ', text: `${heading}: ${numbers.join(' ')}` } : [];
    });
    const total = describeTotal(totalOf(this.spends));
    return [
      { text: '' },
      { text: `Summary: ${total}, in ${describeSpan(now - this.startedAt)}`, style: 'bold' },
      ...groups,
    ];
  }
}
