import { UsageError } from '@agent-loop/core/internal';

const CLOCK_TIME = /^(\d{1,2})(?:[:.](\d\d))?(?::(\d\d))?\s*([ap]m)?$/i;

/** `07:00` or `7am` is the next such time on this machine's clock. A full ISO time stands as it is. */
export function parseUntil(text: string, now: number): number {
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
