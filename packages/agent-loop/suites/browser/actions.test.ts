import { expect, test } from 'vitest';
import { startBoard } from '../../test/board/board.ts';
import { createProject, QUESTION, run, runArgs, said, WILLING } from '../../test/run/project.ts';
import { until } from '../../test/support/world.ts';
import { inspect, inspectOnEachScreen, openCard, openPage, SCREENS } from './page.ts';

const HOSTILE =
  '<img src=x onerror="throw 1"> ![a](http://127.0.0.1:9/a.png) [b](javascript:throw) <script>throw 2</script>';

test.each(SCREENS)('on a $name, each action has its effect on the forge', async (screen) => {
  const world = await createProject();
  const { repo } = world;
  repo.edit(1, { body: `It greets.\n\n${HOSTILE}` });
  repo.createIssue({ title: 'Paint the door' });
  const script = { implement: (turn) => (turn.brief.issue === 2 ? QUESTION : WILLING.implement(turn)) };
  await run(world, script);
  const [{ number }] = repo.pulls();
  const page = await openPage((await startBoard(world)).url, screen);
  const press = (card, name) => card.getByRole('button', { name, exact: true }).click();

  const ready = await openCard(page, 'Greet people');
  await ready.getByText('issue-1.txt').waitFor();
  await ready.getByText('<img').waitFor();
  expect(await ready.locator('img, script, a[href^="javascript"]').count()).toBe(0);

  await (await openCard(page, 'Paint the door')).getByRole('button', { name: 'blue' }).dblclick();
  await page.getByText('Your comment is on #2.').waitFor();
  expect(said(world, 2).filter((text) => text === 'blue')).toHaveLength(1);

  // A failed action says why, and keeps what was typed.
  await ready.getByRole('textbox').fill('Rename b');
  world.standIn.fault({ method: 'POST', status: 422, body: { message: 'Body is not allowed' } });
  await press(ready, 'Ask for a change');
  await page.getByText(/is unchanged.*Body is not allowed/).waitFor();
  expect(await ready.getByRole('textbox').inputValue()).toBe('Rename b');
  await inspect(page, 'failed-action');
  await press(page, 'Dismiss');
  await ready.getByRole('textbox').clear();

  await press(ready, 'Park');
  await ready.getByText('Parked', { exact: true }).waitFor();
  expect(repo.issue(1).labels).toContain('is-blocked');
  await press(await openCard(page, 'Greet people'), 'Resume');
  await ready.getByText('Ready to merge', { exact: true }).waitFor();
  expect(repo.issue(1).labels).not.toContain('is-blocked');

  await (await openCard(page, 'Greet people')).getByRole('textbox').fill('Rename b');
  await press(ready, 'Ask for a change');
  await ready.waitFor({ state: 'detached' });
  expect(said(world, number)).toContain('Rename b');
  await run(world, script, ['1']);
  await (await openCard(page, 'Greet people')).getByText('fix.txt').waitFor();
  await press(ready, 'Merge');
  await page.getByText(`#${number} is merged.`).waitFor();
  expect(repo.file('fix.txt')).not.toBeNull();
});

test.each(SCREENS)("on a $name, an outsider's issue is approved and its turn cancelled", async (screen) => {
  const world = await createProject({ config: { 'pick-label': 'agent' } });
  world.repo.createIssue({ title: 'It crashes', body: 'On start.', as: 'stranger', labels: ['agent'] });
  const page = await openPage((await startBoard(world)).url, screen);
  const card = await openCard(page, 'It crashes');
  await card.getByText('On start.').first().waitFor();
  await card.getByRole('button', { name: 'Approve', exact: true }).click();
  await card.waitFor({ state: 'detached' });

  world.spawnCli(runArgs(world, { implement: () => new Promise(() => {}) }));
  await until(() => world.turns.length > 0);
  await page.getByRole('link', { name: /At work/ }).click();
  await card.getByText('At work', { exact: true }).waitFor();
  await (await openCard(page, 'It crashes')).getByRole('button', { name: 'Cancel the turn' }).click();
  await until(() => world.repo.issue(2).labels.includes('is-blocked'));
  expect(world.turns.map(({ brief }) => brief.issue)).toEqual([2]);

  await page.getByRole('link', { name: /Needs you/ }).click();
  await (await openCard(page, 'It crashes')).getByRole('textbox').fill('Try the other branch');
  await card.getByRole('button', { name: 'Reply and resume' }).click();
  await until(() => world.turns.length > 1);
  expect(JSON.stringify(world.turns[1].brief)).toContain('Try the other branch');
});

test('a page that is out of date merges nothing, and says when the forge or the server is gone', async () => {
  const world = await createProject();
  await run(world);
  const { url, command } = await startBoard(world);
  const page = await openPage(url);
  const card = await openCard(page, 'Greet people');
  // The push lands between the click and the server.
  await page.route('**/api/actions', (route) => {
    world.repo.pushToPull(2, { 'unseen.txt': 'x\n' });
    return route.continue();
  });
  await card.getByRole('button', { name: 'Merge', exact: true }).click();
  await page.getByText(/which you have not seen/).waitFor();
  await page.getByText('Nothing needs you').waitFor();
  expect(world.repo.pull(2).state).toBe('open');
  await inspectOnEachScreen(page, 'stale-and-empty');
  await page.getByRole('button', { name: 'Dismiss' }).click();

  await run(world);
  const merge = (await openCard(page, 'Greet people')).getByRole('button', { name: 'Merge', exact: true });
  await card.getByText('unseen.txt').waitFor();
  expect(await merge.isEnabled()).toBe(true);
  world.standIn.fault({ status: 404, times: Number.POSITIVE_INFINITY });
  await page.getByText(/operator\/widgets cannot be read/).waitFor();
  await card.getByText('Was ready').waitFor();
  expect(await merge.isEnabled()).toBe(false);
  await inspectOnEachScreen(page, 'forge-gone');
  await command.kill();
  await page.getByText(/server is gone/).waitFor();
  await inspect(page, 'server-gone');
});
