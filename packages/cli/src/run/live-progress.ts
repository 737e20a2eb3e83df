import type { Report } from '@agent-loop/core/internal';
import { type Context, describeReport } from '../context.ts';
import { CLEAR_BELOW, columnsOf, type Line, layOut } from '../terminal/layout.ts';
import { describeSpan, localClock } from '../terminal/times.ts';
import type { Progress } from './progress.ts';
import { RunSummary } from './summary.ts';

const REDRAW_EVERY_MS = 250;
const SPINNER = '|/-\\';

const STYLES: Record<string, Line['style']> = {
  approved: 'green',
  merged: 'green',
  question: 'yellow',
  waiting: 'dim',
  gate: 'dim',
};

/** Events scroll by above one live line for each running turn. The cursor rests at the first of those. */
export class LiveProgress implements Progress {
  private readonly running = new Map<string, { message: string; startedAt: number }>();
  private readonly summary = new RunSummary();
  private readonly timer = setInterval(() => this.running.size > 0 && this.draw([]), REDRAW_EVERY_MS).unref();

  constructor(private readonly context: Context) {}

  report(report: Report): void {
    const { level, event, turn, message } = report;
    const now = this.context.clock.now();
    this.summary.note(report, now);
    if (turn) this.running.delete(turn.id);
    if (turn && event === 'turn-started') {
      this.running.set(turn.id, { message, startedAt: now });
      this.draw([]);
    } else if (level === 'signal') this.draw([{ text: message, style: 'green' }]);
    else {
      const style = level === 'warning' ? 'yellow' : STYLES[event];
      this.draw([{ lead: `${localClock(now)} `, text: describeReport(report), style }]);
    }
  }

  finish(): void {
    clearInterval(this.timer);
    this.running.clear();
    this.draw(this.summary.lines(this.context.clock.now()));
  }

  private draw(lines: Line[]): void {
    const { clock, stdout } = this.context;
    const now = clock.now();
    const spinner = SPINNER[Math.floor(now / REDRAW_EVERY_MS) % SPINNER.length];
    const live = [...this.running.values()]
      .slice(0, (stdout.rows || Number.POSITIVE_INFINITY) - 1)
      .map(({ message, startedAt }) => `       ${spinner} ${message} (${describeSpan(now - startedAt)})`)
      .map((row) => row.slice(0, columnsOf(this.context) - 1));
    const rows = [...layOut(lines, this.context), ...live].map((row) => `${row}\n`);
    stdout.write(`${CLEAR_BELOW}${rows.join('')}${live.length > 0 ? `\x1b[${live.length}A` : ''}`);
  }
}
