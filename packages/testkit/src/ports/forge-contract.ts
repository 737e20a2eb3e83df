import assert from 'node:assert/strict';
import { type Forge, type ForgeEffect, type PullSnapshot, withMarker } from '@agent-loop/core/internal';
import type { People } from '../scenarios/stage.ts';

/** A new repository whose default branch is `main`, its people, and a port signed in as `operator`. */
export interface ForgeUnderTest {
  forge: Forge;
  people: People;
  advance(ms: number): unknown;
  /** False for a forge whose API has no rerun. */
  canRerun?: boolean;
}

async function snapshotOf(forge: Forge, number: number): Promise<PullSnapshot> {
  const snapshot = await forge.snapshot(number);
  assert.ok(snapshot, `#${number} has no snapshot`);
  return snapshot;
}

async function applyTwice(forge: Forge, effect: ForgeEffect): Promise<void> {
  const first = await forge.apply(effect);
  assert.equal(first.kind, 'done');
  assert.deepEqual(await forge.apply(effect), first);
}

const numbers = (items: { number: number }[]): number[] => items.map(({ number }) => number);

/** What the loops rely on in a forge port, by name. Each throws when the port breaks it. */
export const FORGE_CONTRACT: Record<string, (subject: ForgeUnderTest) => Promise<void>> = {
  async 'what does not exist is null, and issues are not pull requests'({ forge, people }) {
    const [issue, pull] = [await people.createIssue({ title: 'One' }), await people.openPull()];
    const absent = [forge.issue(pull), forge.pull(issue), forge.snapshot(9), forge.stateOf(9)];
    const found = await Promise.all([...absent, forge.file('none'), forge.branchHead('none')]);
    assert.deepEqual(new Set(found), new Set([null]));
    assert.deepEqual(
      [numbers(await forge.openIssues()), numbers(await forge.openPulls())],
      [[issue], [pull]],
    );
  },

  async 'files are those of the default branch'({ forge, people }) {
    await people.push('side', { '.github/workflows/ci.yml': 'on: push\n' });
    assert.equal(await forge.hasWorkflows(), false);
    await people.push('main', { 'docs/a.md': 'A', 'docs/deep/b.md': 'B', 'docs.md': 'C' });
    assert.deepEqual(await forge.filesUnder('docs'), ['docs/a.md', 'docs/deep/b.md']);
    assert.equal(await forge.file('docs/a.md'), 'A');
  },

  async 'a marked post is stored once, whoever else copies its marker'({ forge, people }) {
    const number = await people.openPull();
    const body = withMarker('[executor] Done.', { id: 'one', kind: 'summary' });
    const thread = await people.inlineComment(number, { path: 'a', line: 1, body: 'Why?' });
    await people.comment(number, body, { as: 'stranger' });
    await applyTwice(forge, { type: 'comment', number, body });
    const reply = withMarker('[executor] Because.', { id: 'two', kind: 'reply' });
    await applyTwice(forge, { type: 'reply', number, thread, body: reply });
    const { comments, inlineComments } = await snapshotOf(forge, number);
    assert.deepEqual(
      comments.map(({ author }) => author?.login),
      ['stranger', 'operator'],
    );
    assert.deepEqual(
      inlineComments.map(({ inReplyTo }) => inReplyTo),
      [null, thread],
    );
  },

  async 'a marked pull request is opened once, even if it has been closed since'({ forge, people }) {
    await people.push('work', { 'a.txt': 'a' });
    const open = (id: string): Promise<unknown> => {
      const body = withMarker('Work.', { id, kind: 'pull' });
      return forge.apply({ type: 'open-pull', branch: 'work', base: 'main', title: 'Work', body });
    };
    assert.deepEqual(await open('one'), { kind: 'done', id: 1 });
    await people.close(1);
    assert.deepEqual(await open('one'), { kind: 'done', id: 1 });
    assert.deepEqual(await forge.openPulls(), []);
    assert.deepEqual(await open('two'), { kind: 'done', id: 2 });
  },

  async 'every other write can be repeated'({ forge, people, advance }) {
    const commit = await people.push('work', { 'a.txt': 'a' });
    await applyTwice(forge, { type: 'open-pull', branch: 'work', base: 'main', title: 'Work', body: '' });
    const [kept, gone] = [await people.comment(1, 'Old'), await people.comment(1, 'Gone')];
    const effects: ForgeEffect[] = [
      { type: 'create-label', label: 'a', color: 'ffffff', description: '' },
      { type: 'add-label', number: 1, label: 'a' },
      { type: 'add-label', number: 1, label: 'b' },
      { type: 'remove-label', number: 1, label: 'a' },
      { type: 'edit-comment', id: kept, body: 'New' },
      { type: 'delete-comment', id: gone },
      { type: 'set-status', commit, context: 'gate', state: 'success', description: 'Fine' },
    ];
    for (const effect of effects) await applyTwice(forge, effect);
    const { pull, comments, checks } = await snapshotOf(forge, 1);
    assert.deepEqual(
      [pull.labels, comments.map(({ body }) => body), checks?.map(({ state }) => state)],
      [['b'], ['New'], ['passed']],
    );
    await applyTwice(forge, { type: 'delete-branch', branch: 'work' });
    const states = async (): Promise<string[]> => (await forge.pullsFrom('work')).map(({ state }) => state);
    // A real server closes the pull request in the background.
    for (let waited = 0; waited < 60 && (await states())[0] === 'open'; waited++) await advance(1000);
    assert.deepEqual(await states(), ['closed']);
  },

  async 'a snapshot has the arrival, the earlier checks and the issue, and no draft'(subject) {
    const { forge, people, advance } = subject;
    const issue = await people.createIssue({ title: 'One' });
    const number = await people.openPull({ body: `Fixes #${issue}` });
    await people.setCheck(number, { name: 'lint', conclusion: 'success' });
    await advance(60_000);
    const head = await people.pushToPull(number, { 'b.txt': 'b' }, { force: false, date: 1e12 });
    await people.review(number, { state: 'PENDING', comments: [{ path: 'b.txt', line: 1, body: 'Unsent' }] });
    const { pull, headArrivedAt, previousChecks, ...rest } = await snapshotOf(forge, number);
    assert.ok((headArrivedAt ?? 0) >= pull.createdAt + 59_000, 'the arrival is that of the push');
    assert.deepEqual([pull.head, rest.branchHead, rest.linkedIssue?.issue.number], [head, head, issue]);
    assert.deepEqual([rest.checks, rest.reviews, rest.inlineComments], [[], [], []]);
    assert.deepEqual(
      previousChecks.map(({ name }) => name),
      ['lint'],
    );
  },

  async 'a rerun is a new run beside the failed one, or is declined and changes nothing'({
    forge,
    people,
    canRerun = true,
  }) {
    const number = await people.openPull();
    await people.setCheck(number, { conclusion: 'failure', log: 'It broke.' });
    const { head } = await people.pull(number);
    const [check] = (await forge.checks(head)) ?? [];
    assert.ok(check);
    if (canRerun) {
      assert.match((await forge.checkLog(check)) ?? '', /It broke/);
      assert.equal((await forge.apply({ type: 'rerun-check', check })).kind, 'done');
    }
    assert.equal((await forge.apply({ type: 'rerun-check', check })).kind, 'declined');
    assert.deepEqual(
      (await forge.checks(head))?.map(({ state }) => state),
      canRerun ? ['failed', 'pending'] : ['failed'],
    );
  },

  async 'a failure on one commit never has the id of a failure on another'({ forge, people }) {
    const ids = [];
    for (const branch of ['one', 'two']) {
      const commit = await people.push(branch, { [branch]: branch });
      await people.setStatus(commit, { context: 'gate', state: 'failure' });
      ids.push(...((await forge.checks(commit)) ?? []).map(({ id }) => id));
    }
    assert.equal(new Set(ids).size, 2);
  },

  async 'an issue says that it was reopened, and who has write access'({ forge, people, advance }) {
    const number = await people.createIssue({ title: 'One', as: 'teammate' });
    await people.createIssue({ title: 'Two', as: 'stranger' });
    await advance(1000);
    await people.close(number);
    await people.reopen(number);
    assert.deepEqual(
      (await forge.openIssues()).map(({ wasReopened, author }) => [wasReopened, author?.association]),
      [
        [true, 'COLLABORATOR'],
        [false, 'NONE'],
      ],
    );
    assert.equal((await forge.issue(number))?.issue.wasReopened, true);
  },

  async 'only the head that was judged is merged, and that closes its issue'({ forge, people }) {
    const issue = await people.createIssue({ title: 'One' });
    const blocked = await people.createIssue({ title: 'Two', blockedBy: [issue] });
    const number = await people.openPull({ body: `Closes #${issue}` });
    const old = (await people.pull(number)).head;
    const head = await people.pushToPull(number, { 'b.txt': 'b' }, { force: false });
    await people.push('main', { 'c.txt': 'c' });
    assert.deepEqual(
      [await forge.commitsBehind(head, 'main'), await forge.openBlockers(blocked)],
      [1, [issue]],
    );
    assert.equal(
      (await forge.apply({ type: 'merge', number, head: old, method: 'squash' })).kind,
      'declined',
    );
    await applyTwice(forge, { type: 'merge', number, head, method: 'squash' });
    assert.deepEqual([await forge.stateOf(issue), await forge.openBlockers(blocked)], ['closed', []]);
    assert.deepEqual(
      (await forge.recentlyClosedPulls()).map(({ state }) => state),
      ['merged'],
    );
  },

  async 'changes name what moved, once'({ forge, people, advance }) {
    const [issue, pull] = [
      await people.createIssue({ title: 'One' }),
      await people.openPull(),
      await people.openPull(),
    ];
    assert.equal((await forge.changes()).isUnknown, true);
    await advance(2000);
    await people.comment(issue, 'Hello');
    await people.pushToPull(pull, { 'b.txt': 'b' }, { force: false });
    assert.deepEqual(await forge.changes(), {
      isUnknown: false,
      numbers: [issue, pull],
      defaultBranchMoved: false,
    });
    await people.push('main', { 'c.txt': 'c' });
    assert.deepEqual(await forge.changes(), { isUnknown: false, numbers: [], defaultBranchMoved: true });
  },
};
