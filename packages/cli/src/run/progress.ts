import type { Reporter } from '@agent-loop/core/internal';
import { type Context, describeReport } from '../context.ts';

/** Timestamped lines, or one JSON event a line. A signal line stands alone, for programs to match. */
export function createProgress(context: Context, isJson: boolean): Reporter {
  return {
    report(report) {
      const time = new Date(context.clock.now()).toISOString();
      if (isJson) context.print(JSON.stringify({ time, ...report }));
      else if (report.level === 'signal') context.print(describeReport(report));
      else if (report.level === 'warning') context.printError(`${time} ${describeReport(report)}`);
      else context.print(`${time} ${describeReport(report)}`);
    },
  };
}
