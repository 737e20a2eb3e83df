// The limits that all three loops share.
import { type Config, describeBudget, describeDuration, UsageError } from '@agent-loop/core/internal';
import { Option } from 'commander';
import type { Context } from './context.ts';

const CLOCK_TIME = /^(\d{1,2})(?:[:.](\d\d))?(?::(\d\d))?\s*([ap]m)?$/i;

export function untilOption(context: Context): Option {
  return new Option('--until <time>', 'start no turn after this time, such as 07:00').argParser((text) =>
    parseUntil(text, context.clock.now()),
  );
}

/** An open agent's loop outlives the command, so the flag would be a cap that does not hold. */
export function refuseUntilForOpenAgent(until: number | undefined): void {
  if (until !== undefined) throw new UsageError('--until needs an agent to launch: add --agent NAME');
}

export function describeTurnLimits(config: Config, until: number | undefined): string[] {
  return [
    `turn-timeout ${describeDuration(config.turnTimeoutMs)}`,
    `issue-budget ${describeBudget(config.issueBudget)}`,
    `daily-budget ${describeBudget(config.dailyBudget)}`,
    ...(until === undefined ? [] : [`until ${new Date(until).toISOString()}`]),
  ];
}

/** `07:00` or `7am` is the next such time on this machine's clock. A full ISO time stands as it is. */
function parseUntil(text: string, now: number): number {
  const [, hour, minute, second = '0', half] = CLOCK_TIME.exec(text.trim()) ?? [];
  const isClockTime =
    (minute ?? half) !== undefined &&
    Number(hour) <= (half ? 12 : 23) &&
    Number(minute ?? 0) < 60 &&
    Number(second) < 60;
  if (isClockTime) {
    const afternoon = half?.toLowerCase() === 'pm' ? 12 : 0;
    const time = new Date(now);
    time.setHours(
      half ? (Number(hour) % 12) + afternoon : Number(hour),
      Number(minute ?? 0),
      Number(second),
      0,
    );
    if (time.getTime() <= now) time.setDate(time.getDate() + 1);
    return time.getTime();
  }
  const exact = /^\d{4}-\d\d-\d\d[T ]\d/.test(text.trim()) ? Date.parse(text.trim()) : Number.NaN;
  if (Number.isNaN(exact)) throw new UsageError(`--until ${text} is not a time: write it as 07:00`);
  return exact;
}
