interface Criterion {
  text: string;
  /** The name of the scripted executor's test for it. */
  test: string;
  /** What the scripted reviewer tries for itself: an expression, and the value that it must have. */
  probe: { expression: string; expected: unknown };
}

export interface DemoIssue {
  title: string;
  wish: string;
  /** It lives in `src/MODULE.js`, and its tests in `test/MODULE.test.js`. */
  module: string;
  exportName: string;
  criteria: Criterion[];
  dependsOn?: number;
}

/** In the order of their numbers. */
export const DEMO_ISSUES: DemoIssue[] = [
  {
    title: 'Read an amount as cents',
    wish: 'People type amounts such as `12.50`. Export `parseAmount(text)` from `src/parse-amount.js`.',
    module: 'parse-amount',
    exportName: 'parseAmount',
    criteria: [
      {
        text: 'An amount with no, one or two decimals gives whole cents: `"12.5"` gives `1250`.',
        test: 'reads an amount as cents',
        probe: { expression: `['7', '0.1', '19.99'].map(parseAmount)`, expected: [700, 10, 1999] },
      },
      {
        text: 'Any other text gives `null`.',
        test: 'gives null for other text',
        probe: { expression: `['', '1.234', '-3'].map(parseAmount)`, expected: [null, null, null] },
      },
    ],
  },
  {
    title: 'Show cents as an amount',
    wish: 'Export `formatCents(cents)` from `src/format-cents.js`. It is given a whole number, zero or more.',
    module: 'format-cents',
    exportName: 'formatCents',
    criteria: [
      {
        text: 'The text always has two decimals: `1250` gives `"12.50"` and `5` gives `"0.05"`.',
        test: 'always shows two decimals',
        probe: { expression: '[0, 100, 1999].map(formatCents)', expected: ['0.00', '1.00', '19.99'] },
      },
    ],
  },
  {
    title: 'Split a bill evenly',
    wish:
      'Export `splitBill(amount, people)` from `src/split-bill.js`. It is given a valid amount as text, ' +
      'which it reads with `parseAmount`, and one or more people. It returns each share in cents.',
    module: 'split-bill',
    exportName: 'splitBill',
    dependsOn: 1,
    criteria: [
      {
        text: 'There is one share for each person: `splitBill("30", 3)` gives `[1000, 1000, 1000]`.',
        test: 'gives each person a share',
        probe: { expression: `splitBill('1.00', 4)`, expected: [25, 25, 25, 25] },
      },
      {
        text: 'The shares add up to the bill. Spare cents go to the first people, one each.',
        test: 'the shares add up to the bill',
        probe: { expression: `splitBill('10.00', 3)`, expected: [334, 333, 333] },
      },
    ],
  },
];

export function issueBody(issue: DemoIssue): string {
  const criteria = issue.criteria.map((criterion) => `- [ ] ${criterion.text}`).join('\n');
  const dependency = issue.dependsOn === undefined ? '' : `\nDepends on #${issue.dependsOn}\n`;
  return `${issue.wish}\n\n## Acceptance criteria\n\n${criteria}\n${dependency}`;
}
