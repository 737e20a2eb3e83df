import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../rules/config/config.ts';
import {
  baseFacts,
  failingCheckSection,
  sinceLastVerdictSection,
  withheldSections,
} from './pull-sections.ts';

const by = (association, isBot = false) => ({
  author: { login: 'someone', isBot, association },
  body: 'Words',
});

test('the base has its real name, and stays one word in the command', () => {
  expect(baseFacts('trunk')).toBe('Base: origin/trunk\nThe change: git diff origin/trunk...HEAD');
  expect(baseFacts("a;b'c")).toContain(String.raw`git diff 'origin/a;b'\''c'...HEAD`);
});

test("strangers' words are counted and never shown", () => {
  const issue = { issue: by('OWNER'), comments: [by('NONE'), by('OWNER'), by('NONE', true)] };
  const pull = {
    comments: [by('NONE')],
    reviews: [{ ...by('NONE'), body: '' }],
    inlineComments: [by('NONE')],
  };
  const [{ text }] = withheldSections(issue, pull, DEFAULT_CONFIG);
  expect(text).toContain(
    '1 comment on the issue was withheld.\n2 comments on the pull request were withheld.',
  );
  expect(text).not.toContain('Words');
  expect(withheldSections({ ...issue, comments: [by('OWNER')] }, null, DEFAULT_CONFIG)).toEqual([]);
  expect(
    withheldSections({ issue: { ...by('NONE'), title: 'A title' }, comments: [] }, null, DEFAULT_CONFIG)[0]
      .text,
  ).toContain('own text');
});

test('a long log keeps the failing step at its start and the error at its end', () => {
  const log = `Failing step: test\n${'noise\n'.repeat(9000)}##[error]expected 3`;
  const { text } = failingCheckSection({ name: 'ci', detail: 'FAILURE' }, log);
  expect(text).toMatch(/Failing step: test.*characters cut.*expected 3$/s);
});

test('a second review is told when the head that it saw is gone', () => {
  expect(sinceLastVerdictSection('abc1234', '+new').text).toMatch(/abc1234.*\+new$/s);
  expect(sinceLastVerdictSection('abc1234', null).text).toContain('read the whole change again');
});
