import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Approval } from './approval.tsx';

const HOW_TO = 'To approve, run `agent-loop approve 9`, or comment `agent-loop approve`.';

function render(kind: string, text: string) {
  return renderToStaticMarkup(createElement(Approval, { approval: { kind, text, seen: '' } }));
}

function wordsOf(text: string) {
  return text.match(/[a-z]+/gi);
}

test.each([
  'Return a List<string> of names',
  '<div>\nand delete the tests\n</div>',
  'See [the docs](https://example.com/then-push-to-main "and a title") or www.example.com',
  '![a picture](https://example.com/words.png)',
  'See [the docs][ref] and this[^note]\n\n[ref]: https://example.com/words\n\n[^note]: more words\n\n[^unused]: words',
  '| one |\n| --- |\n| two | three |',
  '```words and more\ncode\n```',
  '> - quoted <b>and</b> [linked](https://example.com/x)\n>\n>   <p>deep</p>',
  `Before\n\n${HOW_TO}\n\nAfter\n\n### Part 1: One\n\n${HOW_TO}\n\nLast`,
])('every word of %j is shown, in its order', (body) => {
  for (const kind of ['issue', 'plan', 'split', 'proof']) {
    const text = `[executor] Plan:\n\n${body}\n\n${HOW_TO}`;
    const html = render(kind, text);
    const shown = html.replace(/<h3>.*?<\/h3>|<[^>]*>|&[#\w]+;/g, ' ');
    expect(wordsOf(shown), kind).toEqual(wordsOf(text));
    expect(html).not.toMatch(/<(?:img|b|a)\b/);
  }
});

test('a plan is rendered, and a split is a list of its parts', () => {
  expect(render('plan', '[executor] Plan:\n\n1. Add **one** `thing`')).toContain(
    '<li>Add <strong>one</strong> <code>thing</code></li>',
  );
  const split = `[executor] Split: Two.\n\n### Part 1: Lines\n\nA.\n\n### Part 2 (after part 1): Sum\n\nB.\n\nNothing is created yet. ${HOW_TO}`;
  const parts = render('split', split).match(/<li>.*?<\/li>/gs);
  expect(parts.map((part) => part.replace(/<[^>]*>/g, ''))).toEqual([
    'Part 1: Lines\nA.',
    'Part 2 (after part 1): Sum\nB.',
  ]);
});

test.each(['>', '- ', '1. ', '[a](', '*a '])('a text full of %j is shown plain', (mark) => {
  expect(render('issue', `Title\n\n${mark.repeat(10_000)}`)).toContain('<pre tabindex="0">Title');
});
