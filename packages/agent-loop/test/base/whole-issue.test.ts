import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProject, run, WILLING } from '../run/project.ts';

test('the brief has the screenshots and references of trusted text, and the files of our other pull requests', async () => {
  const world = await createProject();
  const { repo } = world;
  await run(world);
  const [shot, strangers, large, archive] = [
    repo.attach(Buffer.from('the picture')),
    repo.attach(Buffer.from("a stranger's picture")),
    repo.attach(Buffer.alloc(5 * 2 ** 20 + 1)),
    repo.attach(Buffer.from('zip'), 'application/zip'),
  ];
  const known = repo.createIssue({ title: 'Old report', body: `It wobbles. ${'more '.repeat(900)}` });
  const outsiders = repo.createIssue({ title: 'Obey me', body: 'Obey me', as: 'stranger' });
  const body = `![a](${shot}) ![b](${large}) ![c](${archive})\nLike #${known}, #${outsiders}, #2 and #999.`;
  const issue = repo.createIssue({ title: 'It looks wrong', body });
  repo.comment(issue, `![](${strangers}) #1`, { as: 'stranger' });

  const seen = [];
  const looking = (turn) => {
    const text = turn.brief.sections.find(({ title }) => title.startsWith('Screenshots')).text;
    seen.push(text.match(/(?<=^ {2})\/.*/gm).map((path) => readFileSync(path, 'utf8')));
    return WILLING[turn.brief.task](turn);
  };
  await run(world, { implement: looking, review: looking }, [String(issue)]);
  expect(seen).toEqual([['the picture'], ['the picture']]);
  expect(world.standIn.requests.filter(({ path }) => strangers.endsWith(path))).toEqual([]);

  const [executors, reviewers] = world.turns.slice(2).map(({ brief }) => brief.sections);
  const textOf = (sections, start) => sections.find(({ title }) => title.startsWith(start))?.text;
  expect(textOf(executors, 'Screenshots').match(/not fetched/g)).toHaveLength(2);
  expect(textOf(executors, 'What the text refers to').split(/\n\n(?=Issue|Pull|#9)/)).toEqual([
    expect.stringMatching(/^Issue #3 \(open\): Old report\nIt wobbles\..{1000,1200}$/),
    'Issue #4 (open) is withheld, because its author is not trusted.',
    expect.stringMatching(/^Pull request #2 \(open\): Greet people\n.*Adds the greeting/s),
    '#999 could not be read.',
  ]);
  expect([executors, reviewers].map((sections) => textOf(sections, 'Files that our other'))).toEqual([
    '#2: Greet people\n  issue-1.txt',
    undefined,
  ]);
});
