import type { Reporter } from '@agent-loop/core/internal';
import { type Context, describeReport, isTerminal } from '../context.ts';

export interface Progress extends Reporter {
  /** Ends the display, however the run ended. */
  finish(): void;
}

/** A live display on a terminal. Otherwise timestamped lines, or one JSON event a line. */
export async function createProgress(context: Context, isJson: boolean): Promise<Progress> {
  if (isTerminal(context) && !isJson) {
    const { LiveProgress } = await import('./live-progress.ts');
    return new LiveProgress(context);
  }
  return {
    report(report) {
      const time = new Date(context.clock.now()).toISOString();
      if (isJson) context.print(JSON.stringify({ time, ...report }));
      // A signal line stands alone, for programs to match.
      else if (report.level === 'signal') context.print(describeReport(report));
      else if (report.level === 'warning') context.printError(`${time} ${describeReport(report)}`);
      else context.print(`${time} ${describeReport(report)}`);
    },
    finish() {},
  };
}
