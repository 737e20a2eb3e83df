import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../rules/config/config.ts';
import { readIssueConversation } from '../rules/protocol/conversation.ts';
import { threadSections } from './thread-sections.ts';

const author = { login: 'operator', isBot: false, association: 'OWNER' };

function sectionsOf(bodies: string[], logins: string[] = []) {
  const comments = bodies.map((body, id) => ({
    id,
    author: { ...author, login: logins[id] ?? author.login },
    body,
    createdAt: id,
    updatedAt: id,
  }));
  const issue = { number: 1, title: 'An issue', body: '', author };
  const conversation = readIssueConversation({ issue, comments }, DEFAULT_CONFIG);
  const open = conversation.operatorText.map(({ post }) => post.key);
  return { open, ...threadSections(conversation, new Set(open)) };
}

const numbered = (count, start) =>
  Array.from({ length: count }, (_, at) => `${start} ${at} ${'x'.repeat(200)}`);

test('a short thread is whole, and says nothing of its length', () => {
  const { sections } = sectionsOf(['First', '[executor] Done.', 'Second']);
  expect(sections.map(({ text }) => text)).toEqual(['First', '[executor] Done.', 'Second']);
});

test('2,000 comments lose the oldest answered ones, keep what is open, and say so', () => {
  const answered = [...numbered(1998, 'Wish'), '[executor] All done.'];
  const { sections, answers, open } = sectionsOf([...answered, 'Still open']);
  const [notice, ...shown] = sections.map(({ text }) => text);
  const dropped = 2000 - shown.length;
  expect(notice).toContain(`${dropped} older answered items are left out`);
  expect(shown).toEqual([...answered.slice(dropped), 'Still open']);
  expect(shown.join('').length).toBeLessThan(120_000);
  expect(answers).toEqual(open);
});

test('open comments that do not fit are not counted as answered', () => {
  const wishes = numbered(2000, 'Wish');
  const { sections, answers, open } = sectionsOf(wishes);
  const [notice, ...shown] = sections.map(({ text }) => text);
  expect(notice).toContain(`${2000 - shown.length} open ones wait for a later turn`);
  expect(shown).toEqual(wishes.slice(0, shown.length));
  expect(answers).toEqual(open.slice(0, shown.length));
});

test.each([[[]], [['[executor] Claimed by here']]])(
  'two pasted logs lose their middles, and the short request before them stays',
  (after) => {
    const log = (name) => `${name} starts\n${'noise\n'.repeat(10_200)}${name} fails`;
    const { sections, answers, open } = sectionsOf(['Rename b', log('one'), log('two'), ...after]);
    const [request, ...logs] = sections.map(({ text }) => text);
    expect(request).toBe('Rename b');
    expect(logs[0]).toMatch(/^one starts\n.*characters cut.*one fails$/s);
    expect(logs[1]).toMatch(/^two starts\n.*characters cut.*two fails$/s);
    expect(answers).toEqual(open);
  },
);

test('each person is named where several speak', () => {
  const { sections } = sectionsOf(['Rename b', 'Keep b'], ['operator', 'collaborator']);
  expect(sections.map(({ title }) => title)).toEqual([
    'Open: comment by the operator (operator) on the issue',
    'Open: comment by the operator (collaborator) on the issue',
  ]);
});
