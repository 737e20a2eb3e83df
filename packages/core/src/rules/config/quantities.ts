import type { Budget } from './config.ts';

export const DAY_MS = 86_400_000;
const UNIT_MS = { d: DAY_MS, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
const DURATION_PART =
  /(\d{1,12}(?:\.\d{1,6})?) ?(ms|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z]) ?/gy;

/** `90s`, `5m`, `2h`, `1h 30m` or `5 minutes` in milliseconds. Null for anything else, a bare number too. */
export function parseDuration(text: string): number | null {
  const typed = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const parts = [...typed.matchAll(DURATION_PART)];
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== typed) return null;
  let total = 0;
  for (const [, amount, word = ''] of parts) {
    total += Number(amount) * UNIT_MS[(word === 'ms' ? word : word[0]) as keyof typeof UNIT_MS];
  }
  return Math.round(total);
}

/** Exact, and in the form that `parseDuration` reads: `90s`, `5m`, `2h`. */
export function describeDuration(ms: number): string {
  const whole = Math.round(ms);
  if (whole === 0) return '0s';
  const unit = (['h', 'm', 's'] as const).find((name) => whole % UNIT_MS[name] === 0) ?? 'ms';
  return `${whole / UNIT_MS[unit]}${unit}`;
}

// A comma only groups thousands, so `1,5` is refused rather than read as 15.
const AMOUNT = String.raw`((?:[1-9]\d{0,2}(?:[,_]\d{3}){1,4}|\d{1,15})(?:\.\d{1,6})?|\.\d{1,6}) ?(k|m|b|million)?`;
const SCALES: Record<string, number> = { k: 1e3, m: 1e6, million: 1e6, b: 1e9 };
const BUDGET_FORMS: [unit: Budget['unit'], form: RegExp][] = [
  ['dollars', new RegExp(String.raw`^(?:us\$|\$|usd) ?${AMOUNT}(?: ?usd)?$`)],
  ['dollars', new RegExp(String.raw`^${AMOUNT} ?(?:\$|usd|dollars?)$`)],
  ['tokens', new RegExp(`^${AMOUNT} ?tokens?$`)],
  ['turns', new RegExp(`^${AMOUNT} ?turns?$`)],
];

/** `$5`, `5 usd`, `2M tokens` or `10 turns`, above zero. Null for anything else, a bare number too. */
export function parseBudget(text: string): Budget | null {
  const typed = text.trim().toLowerCase().replace(/\s+/g, ' ');
  for (const [unit, form] of BUDGET_FORMS) {
    const [, digits, scale = ''] = form.exec(typed) ?? [];
    // In much of the world `1.000` is a thousand.
    if (digits === undefined || (scale === '' && /^[1-9]\d{0,2}\.\d{3}$/.test(digits))) continue;
    const amount = Number(`${digits.replace(/[,_]/g, '')}e${Math.log10(SCALES[scale] ?? 1)}`);
    if (amount > 0 && (unit === 'dollars' || Number.isInteger(amount))) return { unit, amount };
  }
  return null;
}

export function describeBudget({ unit, amount }: Budget): string {
  if (unit === 'dollars') return `$${Number.isInteger(amount) ? amount : amount.toFixed(2)}`;
  if (amount === 1) return `1 ${unit.slice(0, -1)}`;
  if (amount >= 1e6 && amount % 1e4 === 0) return `${amount / 1e6}M ${unit}`;
  if (amount >= 1e4 && amount % 1e3 === 0) return `${amount / 1e3}k ${unit}`;
  return `${amount} ${unit}`;
}
