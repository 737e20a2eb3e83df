// Shows that hostile text costs time in proportion to its length: 8 times the input, about 8 times the time.
import {
  agentLine,
  agentText,
  closedIssues,
  dependenciesOf,
  flagChanges,
  parseConfig,
  terminalText,
  visibleText,
} from '@agent-loop/core/internal';

const SMALL = 16_000;
const SCALE = 8;
/** Linear is 8 and quadratic is 64. */
const WORST_RATIO = 28;
/** Below this a ratio is noise. */
const FLOOR_MS = 4;

const READERS: Record<string, (text: string) => unknown> = {
  visibleText,
  agentText,
  agentLine,
  terminalText,
  closedIssues: (text) => closedIssues(text, 'o/r'),
  dependenciesOf: (text) => dependenciesOf(`Depends on ${text}`, 'o/r'),
  parseConfig: (text) => parseConfig(`## Agent loop\n${text}`),
  flagChanges: (text) => flagChanges(`--- a/a.test.ts\n+++ b/a.test.ts\n@@ -0,0 +1 @@\n+${text}`),
};

// biome-ignore format: a table
const UNITS = [
  ' ', '\n', '\t', 'a', '`', '` ``', '```\n', '~', '\\', '|', '-', '- ', '> ', '> a\n', '> ```\nb\n', '#', '*', '"', "'",
  '[', '![', '![a]', '](', '](a "', '](a(', '[a]: b\n', '[a]: b "\n', '<', '<!--', 'a <!--', 'a <?', '<a ', '<a b="',
  `<a x="<a y='" z="' `, '<div>', '<p hidden>', '<svg>', '&', '&#', '&a', '@', '@a', 'http://', '\x1b[', '\x1b]', '\u200d',
  'fixes ', 'fix:', 'gate ', 'gate on ', 'a/', 'a.', 'depends on ', '#1 ', 'gate: a\n', 'rules:\n - a\n', 'ab: c\n',
];

/** Each unit repeated, alone and after an opener that stays open. */
function shapes(unit: string, length: number): string[] {
  const run = unit.repeat(Math.ceil(length / unit.length));
  return [`${run}x`, `a | [a](<a ${run}x`, `Fixes\n<div ${run}x`];
}

function millisecondsOf(read: (text: string) => unknown, texts: string[]): number {
  const started = performance.now();
  for (const text of texts) read(text);
  return performance.now() - started;
}

function growth(read: (text: string) => unknown, unit: string): number {
  const small = Math.max(millisecondsOf(read, shapes(unit, SMALL)), FLOOR_MS);
  return millisecondsOf(read, shapes(unit, SMALL * SCALE)) / small;
}

for (const [name, read] of Object.entries(READERS)) {
  const ratios = UNITS.map((unit) => {
    const first = growth(read, unit);
    // A busy machine can slow one run, but it cannot make quadratic work quick.
    return {
      unit,
      ratio: first > WORST_RATIO / 2 ? Math.min(first, growth(read, unit), growth(read, unit)) : first,
    };
  });
  const worst = ratios.toSorted((left, right) => right.ratio - left.ratio);
  const shown = worst.filter(({ ratio }, index) => index === 0 || ratio > WORST_RATIO);
  const figures = shown.map(({ unit, ratio }) => `${ratio.toFixed(1)}× on ${JSON.stringify(unit)}`);
  console.log(`${name}: ${SCALE}× the input takes at worst ${figures.join(', ')}`);
  if (worst.some(({ ratio }) => ratio > WORST_RATIO)) process.exitCode = 1;
}
