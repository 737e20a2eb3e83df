// The issues of the board's demo, each with what the scripted agents will make of it.

/** One function of the project, and one test of it. */
export interface Piece {
  name: string;
  source: string;
  criterion: string;
  /** An expression, and what it must give. */
  test: [call: string, expected: unknown];
}

export interface Story {
  title: string;
  body: string;
  piece: Piece;
  /** What the first turn answers instead of writing code. The next writes it. */
  first?: object;
  /** The first attempt's source, and the input on which the reviewer finds it wrong. */
  flaw?: { source: string; title: string; probe: Piece['test'] };
  byHand?: string;
  /** What the demo does once the pull request is ready, as the operator did earlier in the night. */
  ending?: 'merge' | 'close';
  /** Its turn goes on for minutes, to be watched and cancelled. An agent with a usage limit reaches that here. */
  isSlow?: boolean;
  /** A check on its first head. It fails with this log, or else runs for minutes. */
  ci?: { name: string; failure?: string };
  labels?: string[];
  /** A login other than the operator's. */
  as?: string;
  /** The executor proposes these instead. Each is a story of its own. */
  parts?: Story[];
}

function piece(
  name: string,
  parameters: string,
  body: string,
  criterion: string,
  test: Piece['test'],
): Piece {
  return { name, source: `export function ${name}(${parameters}) {\n  ${body}\n}\n`, criterion, test };
}

const SUM = piece(
  'yearTotal',
  'amounts',
  'return amounts.reduce((sum, cents) => sum + cents, 0);',
  'The amounts are added',
  ['yearTotal([1, 2])', 3],
);

export const STORIES: Story[] = [
  {
    title: 'Pad invoice numbers to five digits',
    body: 'Invoice 42 should read `INV-00042`, so that the files sort.',
    piece: piece(
      'invoiceNumber',
      'count',
      "return 'INV-' + String(count).padStart(5, '0');",
      'Invoice 42 reads INV-00042',
      ['invoiceNumber(42)', 'INV-00042'],
    ),
    ending: 'merge',
  },
  {
    title: 'Print customer names in capitals',
    body: 'The window envelope shows the name, and capitals are easier to read.',
    piece: piece('envelopeName', 'name', 'return name.toUpperCase();', 'The name is in capitals', [
      "envelopeName('acme')",
      'ACME',
    ]),
    ending: 'close',
  },
  {
    title: 'Give a discount for early payment',
    body: 'A customer who pays within ten days gets 2% off.\n\n- [ ] The discount is rounded to a whole cent.\n- [ ] The tenth day still counts.',
    piece: piece(
      'earlyPrice',
      'cents, days',
      'return days <= 10 ? Math.round(cents * 0.98) : cents;',
      'Paying within ten days takes 2% off, in whole cents',
      ['earlyPrice(999, 3)', 979],
    ),
    flaw: {
      source:
        'export function earlyPrice(cents, days) {\n  return days < 10 ? Math.round(cents * 0.98) : cents;\n}\n',
      title: 'The tenth day gets no discount',
      probe: ['earlyPrice(1000, 10)', 980],
    },
    byHand: 'The printed invoice — print one that is three days old; expect the discount under the total',
  },
  {
    title: 'Round the tax',
    body: 'Tax is shown with fractions of a cent.',
    piece: piece(
      'tax',
      'cents, percent',
      'return Math.round((cents * percent) / 100);',
      'Tax is a whole number of cents',
      ['tax(999, 19)', 190],
    ),
    first: {
      outcome: 'question',
      question: 'Should tax be rounded on each line, or once on the total?',
      context: 'The two can differ by a few cents on a long invoice, and the tax office accepts either.',
      replyWith: ['On each line', 'On the total'],
    },
  },
  {
    title: 'Convert totals to euros',
    body: 'Customers abroad want to see the total in euros.',
    piece: piece(
      'inEuros',
      'cents, rate',
      'return Math.round(cents * rate);',
      'The total is converted at the given rate',
      ['inEuros(1000, 0.9)', 900],
    ),
    first: {
      outcome: 'blocked',
      reason: 'the exchange rates come from a service that needs a key, and the project has none',
    },
  },
  {
    title: 'Work out the due date',
    body: 'An invoice is due thirty days after its date.',
    piece: piece('dueDay', 'day', 'return day + 30;', 'It is due after thirty days', ['dueDay(1)', 31]),
    isSlow: true,
  },
  {
    title: 'Add a fee to late invoices',
    body: 'A late invoice costs five more.\n\nDepends on #6',
    piece: piece('lateTotal', 'cents', 'return cents + 500;', 'The fee is added', ['lateTotal(1000)', 1500]),
  },
  {
    title: 'Offer credit notes',
    body: 'A refund should produce a credit note.',
    piece: piece('creditNote', 'cents', 'return -cents;', 'A credit note is the negative amount', [
      'creditNote(500)',
      -500,
    ]),
    labels: ['plan-first'],
  },
  {
    title: 'Export the year for the accountant',
    body: 'One file with every invoice of the year, and the sum.',
    piece: SUM,
    parts: [
      {
        title: 'Write an invoice as a line of CSV',
        body: 'The number and the amount, with a comma between them.',
        piece: piece(
          'csvLine',
          'number, cents',
          "return [number, cents].join(',');",
          'A line has both fields',
          ['csvLine(7, 500)', '7,500'],
        ),
      },
      { title: 'Sum up a year', body: 'The last line of the export has the sum.', piece: SUM },
    ],
  },
  {
    title: 'An empty invoice shows NaN',
    body: 'With no lines, the average price reads `NaN`. It should be 0.',
    piece: piece('average', 'cents, count', 'return count === 0 ? 0 : cents / count;', 'No lines give 0', [
      'average(0, 0)',
      0,
    ]),
    as: 'a-customer',
  },
  {
    title: 'Give the e-mail a subject',
    body: 'The subject should name the invoice.',
    piece: piece('subject', 'number', "return 'Invoice ' + number;", 'The subject names the invoice', [
      'subject(7)',
      'Invoice 7',
    ]),
    ci: { name: 'send-mail', failure: 'Error: the secret SMTP_PASSWORD has expired' },
  },
  {
    title: 'Number the pages of a long invoice',
    body: 'Each page should say which of how many it is.',
    piece: piece('pageLine', 'page, pages', "return page + ' of ' + pages;", 'A page says which it is', [
      'pageLine(1, 3)',
      '1 of 3',
    ]),
    ci: { name: 'print-tests' },
  },
];
