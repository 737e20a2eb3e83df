import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isGreptile, parseBody, parseDescription } from './body.ts';
import { parseRemark } from './remark.ts';

const folder = new URL('./fixtures/', import.meta.url);
const samples = readdirSync(folder).map((name) => ({
  name,
  ...JSON.parse(readFileSync(new URL(name, folder), 'utf8')),
}));

function parse(sample, body) {
  if (sample.where === 'pr_description') return parseDescription(body) ?? { kind: 'ignore' };
  if (!isGreptile(sample.author)) return { kind: 'ignore' };
  if (sample.where !== 'inline_comment') return parseBody(body, sample.where === 'review');
  return sample.inReplyToId ? { kind: 'reply' } : { kind: 'finding', ...parseRemark(body) };
}

describe.each([
  ['as posted', (body) => body],
  ['with CRLF', (body) => body.replaceAll('\n', '\r\n')],
])('samples %s', (_, respell) => {
  test.each(samples)('$name', (sample) => {
    const parsed = { score: null, reviewedSha: null, severity: null, ...parse(sample, respell(sample.body)) };
    const { reviewer, ...expected } = sample.expect;
    if (reviewer !== 'greptile') return expect(parsed.kind).toBe('ignore');
    const listed = parsed.listed?.map((item) => item.severity);
    expect({ ...parsed, listed }).toMatchObject(expected);
    expect(parsed.isScoreUnreadable ?? false).toBe(false);
  });
});

test.each([
  ['Score: 3/5', 3],
  ['Looks fine. Confidence: 4/5', 4],
  ['**Score:** 0/5', 0],
  ['**Confidence**: 5 / 5\n\nGood.', 5],
  ['The test expects `Score: 5/5`.\n\nscore: 2/5', 2],
])('a review body of %j scores %d', (body, score) => {
  expect(parseBody(body, true)).toMatchObject({ kind: 'summary', score });
});

test.each([
  'Score: 4/50',
  'Score: 4.5/5',
  'Score: 7/5',
  'Score: 2/5\nConfidence: 5/5',
  '<h3>Confidence Score: high</h3>',
  '<h3>Greptile Summary</h3>\n\n**Confidence level: 8/10**',
  '<!-- greptile_summary -->\n<!-- greptile_confidence_score:9 -->',
])('%j is an unreadable score, not a missing one', (body) => {
  expect(parseBody(body, true)).toMatchObject({ score: null, isScoreUnreadable: true });
});

test('a score in a fence, a quote or a chat answer is none', () => {
  expect(parseBody('```\n<!-- greptile_confidence_score:5 -->\n```', true).kind).toBe('reply');
  expect(parseBody('> Score: 5/5', true).kind).toBe('reply');
  expect(parseBody('I would say Confidence: 5/5', false).kind).toBe('reply');
});

test('a finding keeps its words and loses its buttons and prompt', () => {
  const text = (name) => parseRemark(samples.find((sample) => sample.name === name).body).text;
  expect(text('inline-p1-fix-button.json')).toBe(
    '**Last packet cannot be borrowed**\n\nThe check uses `stock > 1`, so a variety with one packet left is shown as sold out.',
  );
  expect(text('inline-2025-logic.json')).toBe('**logic:** the last index is one past the end');
});

test('look-alike logins are not the bot', () => {
  expect(['greptile-apps', 'greptile-apps-fan[bot]', 'my-greptile-apps[bot]'].some(isGreptile)).toBe(false);
});
