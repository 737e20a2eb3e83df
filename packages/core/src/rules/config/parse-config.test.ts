import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { OutsideCallError } from '../../model/errors.ts';
import { configSchema, DEFAULT_CONFIG } from './config.ts';
import { CONFIG_KEYS } from './keys.ts';
import { parseConfig } from './parse-config.ts';
import { readConfig } from './read-config.ts';

const block = (...lines: string[]) => `# Notes\n\n## Agent loop\n${lines.join('\n')}\n`;
const reading = (settings: object) => ({ kind: 'read', config: { ...DEFAULT_CONFIG, ...settings } });
const refusal = (problem: RegExp) => ({ kind: 'invalid', problem: expect.stringMatching(problem) });

describe('the block as people type it', () => {
  const CLEAN = ['qa-gate: on', 'gate: npm test', 'trusted-authors: [operator, teammate]', 'max-rounds: 3'];
  const clean = block(...CLEAN);
  const each = (change: (line: string) => string) => block(...CLEAN.map(change));
  const authors = (value: string) => clean.replace(' [operator, teammate]', value);

  it.each(
    Object.entries({
      clean,
      crlf: clean.replaceAll('\n', '\r\n'),
      cr: clean.replaceAll('\n', '\r'),
      bom: `\ufeff## Agent loop\n${CLEAN.join('\n')}`,
      'no-break spaces': clean.replaceAll(' ', '\u00a0'),
      'first-level heading': clean.replace('## Agent loop', '# AGENT LOOP'),
      'deep heading': clean.replace('## Agent loop', '#### **Agent-Loop** settings ##'),
      'underlined heading': clean.replace('## Agent loop', 'Agent loop\n---'),
      'heading without a space': clean.replace('## Agent', '##Agent'),
      bullets: each((line) => `- ${line}`),
      'ticked boxes': each((line) => `- [x] ${line}`),
      "a word processor's bullets": each((line) => `◦ ${line}`),
      numbers: each((line) => `1. ${line}`),
      indent: each((line) => `\t${line}  `),
      fence: block('```yaml', '# Our settings', ...CLEAN, '```'),
      'fence around the heading too': `\`\`\`md\n## Agent loop\n${CLEAN.join('\n')}\n\`\`\`\n`,
      'an example elsewhere': `~~~\n## Agent loop\nmax-rounds: 9\n~~~\n${clean}`,
      comments: each((line) => `# Why\n${line} # it's why`),
      'comments between blank lines': each((line) => `\n# Why\n\n${line} <!-- why -->`),
      'a setting commented out': block('<!--', 'max-rounds: 9', '-->', '# max-rounds: 8', ...CLEAN),
      'bold keys': each((line) => line.replace(/^(.*?):/, '* **$1**:')),
      'bold colons': each((line) => line.replace(/^(.*?):/, '**$1:**')),
      backticks: each((line) => line.replace(/^(.*?): (.*)/, '`$1`: `$2`')),
      'code spans': each((line) => `- \`${line}\``),
      'curly quotes': each((line) => line.replace(/: (.*)/, ' : “$1”')),
      'equals signs': each((line) => line.replace(':', ' =')),
      'letter case': clean.replace('qa-gate: on', 'QA_Gate:YES').replace('\ngate', '\nGate'),
      'at signs': authors(' @operator @teammate'),
      'quoted items': authors(` "operator", '@teammate',`),
      'items as bullets': authors('\n  - operator # me\n  - teammate'),
      'items over lines': authors(' [\n  operator,\n  teammate\n]'),
      subheadings: each((line) => `### Part\n${line}`),
      'a later section': `${clean}\n## Other\nqa-gate: off\ncolour: red\n`,
      prose: block(
        'Settings for the loop:',
        'Note: keep these short',
        'Rules: keep each change small',
        'Install: run the installer first.',
        'Owner: the platform team',
        'See https://example.com/a for more: it helps.',
        'https://example.com',
        '- `gate`: what stands in for CI',
        ...CLEAN,
      ),
    }),
  )('%s', (_name, text) => {
    expect(parseConfig(text)).toEqual(
      reading({ qaGate: true, gate: 'npm test', trustedAuthors: ['operator', 'teammate'], maxRounds: 3 }),
    );
  });
});

it.each([
  ['gate: grep -v "a # b" x#y # why', { gate: 'grep -v "a # b" x#y' }],
  ['gate: "make a # b" # why', { gate: 'make a # b' }],
  ['gate: "./a b" && "./c d"', { gate: '"./a b" && "./c d"' }],
  ['gate:\n```\nmake check\n```', { gate: 'make check' }],
  ['- [ ] auto-merge: on', {}],
  ['gate: first\ngate: second', { gate: 'first' }],
  ['max-rounds: 2\nmax-rounds: 2', { maxRounds: 2 }],
  ['gate:\nrepo: ""\naudit-floor: high\nallow-author-associations: []', {}],
  ['repo: https://github.com/o/r.git', { repo: 'o/r' }],
  ['blocked-label: status: blocked', { blockedLabel: 'status: blocked' }],
  ['required-checks: test (linux, 20), "a, b"', { requiredChecks: ['test (linux, 20)', 'a, b'] }],
  ['trusted-authors: helper[bot]', { trustedAuthors: ['helper[bot]'] }],
  ['allow-author-associations: owner, none', { allowAuthorAssociations: ['OWNER', 'NONE'] }],
  ['rules: ./docs/, A.md', { rules: ['docs/', 'A.md'] }],
  ['agents: kiro', { agents: { executor: 'kiro', reviewer: 'kiro', qa: 'kiro' } }],
  ['agents:\n  executor: kiro\n  reviewer: gemini', { agents: { executor: 'kiro', reviewer: 'gemini' } }],
  [
    'models: executor=big/high, qa = maker/small, auditor=big',
    { models: { executor: { model: 'big', effort: 'high' }, qa: { model: 'maker/small', effort: null } } },
  ],
  ['ci-grace: 0s\nturn-timeout: 1h 30m', { ciGraceMs: 0, turnTimeoutMs: 5_400_000 }],
  ['issue-budget: $5', { issueBudget: { unit: 'dollars', amount: 5 } }],
  ['auto-merge: yes\nreview-bot: Greptile', { autoMerge: 'passed', reviewBot: 'greptile' }],
  [
    'review-bot: [Codex, greptile, copilot, codex]',
    { reviewBot: 'greptile', reviewBots: ['codex', 'copilot'] },
  ],
])('reads %j', (text, settings) => expect(parseConfig(block(text))).toEqual(reading(settings)));

it.each([
  ['qa-gat: on', /line 4: unknown key "qa-gat"; did you mean "qa-gate"/],
  ['- **Max round**: 3', /did you mean "max-rounds"/],
  ['gaet: npm test', /did you mean "gate"/],
  ['reviewer: 2', /did you mean "reviewers"/],
  ['colour: red', /line 4: unknown key "colour"/],
  ['test-command: npm run test', /unknown key/],
  ['Budget: $5', /unknown key/],
  ['max-rounds 3', /write "max-rounds: 3"/],
  ['| max-rounds | 3 |', /write "max-rounds: 3"/],
  ['qa-gate: maybe', /line 4: qa-gate cannot be "maybe"; write on or off/],
  ...['0', '-1', '2.5', 'unlimited', 'none', 'off', '1e9'].map((text) => [
    `max-rounds: ${text}`,
    /whole number/,
  ]),
  ...['5', '$0', 'unlimited', 'none', '5 eur'].map((text) => [`daily-budget: ${text}`, /with its unit/]),
  ...['30', '0s', '999h'].map((text) => [`turn-timeout: ${text}`, /with its unit/]),
  ['max-rounds: 2\nmax-rounds: 3', /line 5: max-rounds has another value on line 4/],
  ['trusted-authors: operator only please', /logins/],
  ['trusted-authors: [operator', /logins/],
  ['allow-author-associations: OWNERS', /any of OWNER/],
  ['agents: writer=kiro', /roles are/],
  ['gate: `npm test` (all of them)', /one shell command/],
  ['gate: |\n  make a\n  make b', /one shell command/],
  ...[' &&\n  make b', ' \\\n  b', ' |\n  tee log', '\n  && make b', '\n|| make b'].map((rest) => [
    `gate: make a${rest}`,
    /line 4: gate .*one shell command/,
  ]),
  ['copy-files: ../.env', /inside the repository/],
  ['blocked-label: In-Progress', /two label keys/],
  ['\n## Limits\ndaily-budget: $5', /line 6: daily-budget is outside the block/],
  [`gate: ${'x'.repeat(10_001)}`, /limit of 10000/],
] as [string, RegExp][])('refuses %#', (text, problem) =>
  expect(parseConfig(block(text))).toEqual(refusal(problem)),
);

it.each([
  ['## Agnet loop\ngate: make', /line 1: "## Agnet loop" does not open the block/],
  ['**Agent loop**\nqa-gate: on', /line 2: qa-gate is outside the block/],
  ['#\0 \0', /UTF-8/],
  ['x'.repeat(1_000_001), /limit of 1 MB/],
])('refuses the file %#', (text, problem) => expect(parseConfig(text)).toEqual(refusal(problem)));

it.each([null, '', '## Agent tools\ninstall: npm ci', '## How the agent loop works\nIt turns.'])(
  'finds no block in %j',
  (text) => expect(parseConfig(text)).toEqual({ kind: 'absent', config: DEFAULT_CONFIG }),
);

it('has a key for every setting, and each stated default is the real one', () => {
  const fields = CONFIG_KEYS.flatMap(({ field }) => field ?? []);
  expect([...fields, 'reviewBot'].toSorted()).toEqual(Object.keys(configSchema.shape).toSorted());
  const stated = parseConfig(block(...CONFIG_KEYS.map((key) => `${key.name}: ${key.default}`)));
  expect(stated).toMatchObject(reading({}));
  // A field that may be absent is off or empty then, but for these.
  const later = Object.entries(stated.config).filter(([field]) => !(field in DEFAULT_CONFIG));
  expect(Object.fromEntries(later.filter(([, value]) => value && value.length !== 0))).toEqual({
    forge: 'github',
    proof: 'on',
    proofBudgetMs: 300_000,
  });
});

it('answers any value with a reading or a one-line problem', () => {
  const property = fc.property(fc.constantFrom(...CONFIG_KEYS), fc.string(), (key, value) => {
    const result = parseConfig(block(`${key.name}: ${value}`));
    if ('problem' in result) expect(result.problem).toMatch(/^AGENTS\.md[^\n]+$/);
    else expect(result.kind).toBe('read');
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

it('calls a failed read unreadable, but throws dead credentials', async () => {
  const failing = (failure: OutsideCallError['failure']) =>
    readConfig({ file: () => Promise.reject(new OutsideCallError('no', failure)) });
  expect((await failing('transient')).kind).toBe('unreadable');
  expect((await failing('refused')).kind).toBe('unreadable');
  await expect(failing('credentials')).rejects.toThrow('no');
});
