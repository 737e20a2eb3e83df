/** What the scripted executor writes. `tests` holds each test's body by its name. */
export interface Attempt {
  summary: string;
  source: string;
  tests: Record<string, string>;
}

const FIRST_SPLIT_TESTS = {
  'gives each person a share': `assert.deepEqual(splitBill('30', 3), [1000, 1000, 1000]);`,
  'the shares add up to the bill': `assert.equal(splitBill('12.50', 2).reduce((a, b) => a + b), 1250);`,
};

const FORMAT_CENTS = `export function formatCents(cents) {
  const digits = String(cents).padStart(3, '0');
  return digits.slice(0, -2) + '.' + digits.slice(-2);
}
`;

/** By module: the first attempt, then what it writes when that comes back. */
export const ATTEMPTS: Record<string, Attempt[]> = {
  'parse-amount': [
    {
      summary: 'Adds `parseAmount`, which reads the digits as text, so that no float is rounded.',
      source: String.raw`export function parseAmount(text) {
  const match = /^(\d+)(?:\.(\d{1,2}))?$/.exec(text);
  if (match === null) return null;
  const [, whole, decimals = ''] = match;
  return Number(whole + decimals.padEnd(2, '0'));
}
`,
      tests: {
        'reads an amount as cents': `assert.deepEqual(['12', '12.5', '12.05'].map(parseAmount), [1200, 1250, 1205]);`,
        'gives null for other text': `assert.equal(parseAmount('twelve'), null);`,
      },
    },
  ],
  'format-cents': [
    // The code is right, but the test asserts nothing.
    {
      summary: 'Adds `formatCents`.',
      source: FORMAT_CENTS,
      tests: { 'always shows two decimals': '[1250, 5].map(formatCents);' },
    },
    {
      summary: 'Adds `formatCents`.',
      source: FORMAT_CENTS,
      tests: {
        'always shows two decimals': `assert.deepEqual([1250, 5].map(formatCents), ['12.50', '0.05']);`,
      },
    },
  ],
  'split-bill': [
    // The bug is real: rounding loses or invents cents. Both tests pass, since their bills divide evenly.
    {
      summary: 'Adds `splitBill`, which divides a bill into equal shares.',
      source: `import { parseAmount } from './parse-amount.js';

export function splitBill(amount, people) {
  return Array(people).fill(Math.round(parseAmount(amount) / people));
}
`,
      tests: FIRST_SPLIT_TESTS,
    },
    {
      summary:
        'Rounding each share lost a cent. Shares are now rounded down and the spare cents go to the first ' +
        'people. The new test "hands out the spare cents" covers it.',
      source: `import { parseAmount } from './parse-amount.js';

export function splitBill(amount, people) {
  const cents = parseAmount(amount);
  const share = Math.floor(cents / people);
  const spare = cents % people;
  return Array.from({ length: people }, (_, index) => share + (index < spare ? 1 : 0));
}
`,
      tests: {
        ...FIRST_SPLIT_TESTS,
        'hands out the spare cents': `assert.deepEqual(splitBill('10.00', 3), [334, 333, 333]);`,
      },
    },
  ],
};
