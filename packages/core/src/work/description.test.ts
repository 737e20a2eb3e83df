import { expect, test } from 'vitest';
import { readMarker, withMarker } from '../rules/protocol/marker.ts';
import { authorship, CRITERIA_HEADING, revise } from './description.ts';

const TEXT = `## Summary\nOld.\n\n- [ ] Docs\n\n${CRITERIA_HEADING}\n\n| A | B |\n| old | row |\n\nCloses #1`;
const OURS = { title: 'Old', body: withMarker(TEXT, { id: 'a', kind: 'pull', ...authorship('Old', TEXT) }) };
const NEW = { title: 'New', summary: '## Summary\nNew.\n\n- [ ] Docs', table: '| A | B |\n| new | row |' };
const textOf = (changes) => readMarker(changes.body).text;

test("our lines are replaced, and a person's lines, ticks and title stay, through a second revision too", () => {
  const body = OURS.body
    .replace('Old.', 'Old.\nMine.')
    .replace('[ ]', '[x]')
    .replace('row |', 'row |\n| my | row |');
  const once = revise({ title: 'Theirs', body: body.replaceAll('\n', '\r\n') }, NEW);
  const twice = revise(
    { title: 'Theirs', ...once },
    { ...NEW, summary: NEW.summary.replace('New', 'Newer') },
  );
  expect([twice.title, textOf(twice)]).toEqual([
    undefined,
    `## Summary\nNewer.\n\n- [x] Docs\n\nMine.\n\n${CRITERIA_HEADING}\n\n| A | B |\n| new | row |\n| my | row |\n\nCloses #1`,
  ]);
});

test('a revision that is in place changes nothing', () => {
  expect(revise(revise(OURS, NEW), NEW)).toBeNull();
});

test("a released description is all ours only while nobody has edited it, and a person's own never is", () => {
  const body = withMarker(TEXT, { id: 'a', kind: 'pull' });
  expect(textOf(revise({ title: 'Old', body }, NEW))).not.toContain('Old.');
  expect(textOf(revise({ title: 'Old', body: `Mine.\n${body}` }, NEW))).toMatch(/New\..*Mine\..*Old\./s);
  expect(revise({ title: 'Old', body: TEXT }, NEW)).toBeNull();
});
