import { expect, test } from 'vitest';
import { startBoard } from '../../test/board/board.ts';
import { createWorld } from '../../test/support/world.ts';
import { inspectOnEachScreen, openCard, openPage, photograph } from './page.ts';

const NO_ACCOUNT = { GH_TOKEN: undefined, GITHUB_API_URL: undefined };

test('the demo shows a job in every state, and can be acted on', { timeout: 600_000 }, async () => {
  const world = await createWorld();
  const { url, command } = await startBoard(world, ['demo', 'board'], { cwd: world.root, env: NO_ACCOUNT });
  const page = await openPage(url);
  page.setDefaultTimeout(500_000);
  await page
    .getByRole('article', { name: 'early payment' })
    .getByText('Ready to merge', { exact: true })
    .waitFor();
  const ready = await openCard(page, 'early payment');
  for (const text of [
    'Proof: 1 shown',
    'The tenth day gets no discount',
    'No check notices the change',
    'The printed invoice',
  ])
    await ready.getByText(text).first().waitFor();
  await (await openCard(page, 'Round the tax')).getByRole('button', { name: 'On the total' }).waitFor();
  await (await openCard(page, 'Convert totals')).getByText(/needs a key/).waitFor();
  await page.getByRole('article', { name: 'e-mail' }).getByText('Stuck').waitFor();
  await (await openCard(page, 'e-mail')).getByText('SMTP_PASSWORD').waitFor();
  const toApprove = {
    'credit notes': 'module of its own',
    accountant: 'Sum up a year',
    'shows NaN': 'It should be 0',
  };
  for (const [title, text] of Object.entries(toApprove))
    await (await openCard(page, title)).getByText(text).first().waitFor();
  await ready.getByText(/gates pass on the merge/).waitFor();
  await photograph(page, 'board.png', ready);

  const views = {
    'Needs you': ['Round the tax'],
    'At work': [
      'Reading src/format.js',
      'print-tests is still running',
      'scripted-a is paused',
      'Nobody is taking the reviewer’s turns',
      'It waits for #6',
    ],
    History: ['Spend by agent', 'scripted-b'],
  };
  for (const [view, texts] of Object.entries(views)) {
    await page.getByRole('link', { name: view }).click();
    for (const text of texts) await page.getByText(text).first().waitFor();
    await inspectOnEachScreen(page, view.toLowerCase().replace(' ', '-'));
  }

  await page.getByRole('link', { name: 'Needs you' }).click();
  await (await openCard(page, 'Round the tax')).getByRole('button', { name: 'On the total' }).click();
  await page
    .getByRole('article', { name: 'Round the tax' })
    .getByText('Ready to merge', { exact: true })
    .waitFor();
  expect((await command.kill('SIGINT')).exitCode).toBe(0);
});
