import type { TurnOutput } from '../../ports/adapter.ts';

type Time = Pick<TurnOutput, 'now' | 'utcOffsetMinutes'>;

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE, h: HOUR, d: DAY };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const EPOCH = /(?:\||reset\w*\W{1,3}(?:at )?)(\d{10}|\d{13})\b/i;
const TIMESTAMP = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:\d\d)?/;
const DELAY = /\b(?:in|after):? ((?:\d{1,6}(?:\.\d+)? ?(?:ms|[smhd])[a-z]*,? ?(?:and )?){1,4})/i;
const TIME_OF_DAY =
  /\b(?:resets?|again|until)(?: at| on)? (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,?(?: \d{4})?(?: at)? )?(\d\d?)(?::(\d\d))? ?([ap]m)?(?: \(?(UTC|[a-z]+\/[\w/-]+))?/i;

/** When a limit message says that the limit ends, in epoch milliseconds. Null when it does not say. */
export function readResetTime(message: string, time: Time): number | null {
  // A log line may open with the time at which it was written.
  const text = message.slice(Math.max(0, message.search(/limit|quota|reset|again|retry/i)));
  return fromEpoch(text) ?? fromTimestamp(text, time) ?? fromTimeOfDay(text, time) ?? fromDelay(text, time);
}

function fromEpoch(text: string): number | null {
  const digits = EPOCH.exec(text)?.[1];
  if (!digits) return null;
  return digits.length === 10 ? Number(digits) * 1000 : Number(digits);
}

function fromTimestamp(text: string, time: Time): number | null {
  const [, date, clock, zone] = TIMESTAMP.exec(text) ?? [];
  if (!date) return null;
  const parsed = Date.parse(`${date}T${clock}${zone?.replace('UTC', 'Z') ?? 'Z'}`);
  if (Number.isNaN(parsed)) return null;
  return zone ? parsed : parsed - time.utcOffsetMinutes * MINUTE;
}

function fromDelay(text: string, time: Time): number | null {
  const delay = DELAY.exec(text)?.[1];
  if (!delay) return null;
  let resetsAt = time.now;
  for (const [, amount, unit = ''] of delay.toLowerCase().matchAll(/([\d.]+) ?(ms|[smhd])/g)) {
    resetsAt += Number(amount) * (UNITS[unit] ?? 0);
  }
  return Math.ceil(resetsAt);
}

function fromTimeOfDay(text: string, time: Time): number | null {
  const [, month, day, hours, minutes, half, zone] = TIME_OF_DAY.exec(text) ?? [];
  if (!minutes && !half) return null;
  const afternoon = half?.toLowerCase() === 'pm' ? 12 : 0;
  const hour = half ? (Number(hours) % 12) + afternoon : Number(hours);
  const offset = offsetOf(zone, time) * MINUTE;

  const wallClock = new Date(time.now + offset);
  if (month) wallClock.setUTCMonth(MONTHS.indexOf(month.toLowerCase()), Number(day));
  wallClock.setUTCHours(hour, Number(minutes ?? 0), 0, 0);
  // Tools leave the seconds out, so a time in this very minute is not tomorrow's.
  const hasPassed = wallClock.getTime() - offset + MINUTE <= time.now;
  if (hasPassed && month) wallClock.setUTCFullYear(wallClock.getUTCFullYear() + 1);
  else if (hasPassed) wallClock.setUTCDate(wallClock.getUTCDate() + 1);
  const resetsAt = wallClock.getTime() - offset;
  return resetsAt - time.now > 35 * DAY ? null : resetsAt;
}

function offsetOf(timeZone: string | undefined, time: Time): number {
  if (!timeZone) return time.utcOffsetMinutes;
  try {
    const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(time.now);
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  } catch {
    return time.utcOffsetMinutes;
  }
}
