/**
 * For one paragraph: where the code span ends that `length` backticks before `from` open, or null when
 * nothing closes it. Ask from left to right; each run of backticks is then looked at once.
 */
export function codeSpanFinder(text: string): (from: number, length: number) => number | null {
  const startsByLength = new Map<number, number[]>();
  for (const run of [...text.matchAll(/`+/g)].reverse()) {
    const starts = startsByLength.get(run[0].length) ?? [];
    starts.push(run.index);
    startsByLength.set(run[0].length, starts);
  }
  return (from, length) => {
    const starts = startsByLength.get(length) ?? [];
    while ((starts.at(-1) ?? from) < from) starts.pop();
    const start = starts.at(-1);
    return start === undefined ? null : start + length;
  };
}
