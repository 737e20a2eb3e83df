const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const;

/** To two units: `45s`, `4m 10s`, `2d 3h`. */
export function describeSpan(ms: number): string {
  const seconds = Math.max(Math.round(ms / 1000), 0);
  const parts = UNITS.map(([name, size], index) => {
    return {
      name,
      count: Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Number.POSITIVE_INFINITY)) / size),
    };
  });
  const first = parts.findIndex(({ count }) => count > 0);
  const shown = first < 0 ? parts.slice(-1) : parts.slice(first, first + 2).filter(({ count }) => count > 0);
  return shown.map(({ name, count }) => `${count}${name}`).join(' ');
}

/** `2026-03-01 07:05:09`, in this machine's time zone. */
export function localTime(at: number | string): string {
  const date = new Date(at);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

export function localClock(at: number | string): string {
  return localTime(at).slice(-8);
}
