import * as core from '@agent-loop/core/internal';
import { OutsideCallError, parseResult, placesInDiff } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { Stage } from '../released/stage.ts';
import { play } from '../released/stories.ts';
import { APPROVED, createProject, IMPLEMENTED, run, said, tasks } from './project.ts';

const ON_LINE = { title: 'It is not new', evidence: 'I read line one.', path: './a.js', line: 1 };
const OFF_DIFF = { title: 'The caller breaks', evidence: 'I ran the caller.', path: 'a.js', line: 40 };
const FOUND = { outcome: 'findings', findings: [OFF_DIFF, ON_LINE] };

const STORY = {
  command: 'run',
  block: '## Agent loop\nci-grace: 0s\n',
  answer({ task, head, threads }, { heads }) {
    if (task === 'review') return head === heads[0] ? FOUND : APPROVED;
    return { ...IMPLEMENTED, replies: threads?.map(({ id }) => ({ id, text: 'Mended.' })) };
  },
  hasEnded: ({ reports }) => reports.some(({ event }) => event === 'merge-ready'),
};

/** Plays the story on the forge in memory. `change` gives the methods that differ from that forge's. */
async function playWith(stage: Stage, change = (_forge) => ({}), options = {}) {
  const { forge } = stage.ports();
  await play(core, stage, { ports: { forge: { ...forge, ...change(forge) } }, ...options });
}

function outcomeOf(stage: Stage, number = 2) {
  const { comments, reviews, inlineComments } = stage.repo.state.pull(number);
  const texts = (posts) => posts.map(({ body }) => core.readMarker(body)?.text ?? body).filter(Boolean);
  return {
    isReady: STORY.hasEnded(stage),
    tasks: stage.tasks(),
    verdicts: texts(comments).filter((text) => text.startsWith('[reviewer]')),
    reviews: texts(reviews),
    inline: texts(inlineComments),
  };
}

test('a finding in the diff is posted on its line, answered there, and resolved by the approval', async () => {
  const world = await createProject();
  const output = await run(world, {
    implement({ write }) {
      write({ 'a.js': 'one\ntwo\n' });
      return IMPLEMENTED;
    },
    review: () => (world.turns.length === 2 ? FOUND : APPROVED),
  });
  expect(tasks(world)).toEqual(['implement', 'review', 'address', 'review']);
  const [finding, reply, ...more] = world.repo.pull(2).inlineComments;
  expect(finding).toMatchObject({ path: 'a.js', line: 1, body: expect.stringContaining(ON_LINE.evidence) });
  expect([reply.body, more]).toEqual([expect.stringContaining(`[executor] Done in ${finding.id}.`), []]);
  expect(said(world, 2)[0]).toMatch(
    /^\[reviewer\] Review of .*caller breaks\*\* \(`a.js:40`\).*I ran the caller.*not new\*\* \(`a.js:1`\)\s+See its thread/s,
  );
  expect(world.turns[2].prompt).toContain(ON_LINE.evidence);
  expect(finding.isResolved).toBe(true);
  expect(output).toContain('MERGE_READY #2');
});

test('a kill after any write to the forge posts nothing twice, and still resolves the thread', async () => {
  const whole = new Stage(STORY);
  await playWith(whole);
  expect(outcomeOf(whole).inline).toHaveLength(2);
  for (let fatal = 1, writes = fatal; fatal <= writes; fatal++) {
    const stage = new Stage(STORY);
    const resolved = new Set();
    writes = 0;
    const mortal =
      (write) =>
      async (...args) => {
        const outcome = await write(...args);
        if (++writes === fatal) throw new Error('killed');
        return outcome;
      };
    const change = (forge) => ({
      apply: mortal(forge.apply),
      postReview: mortal(forge.postReview),
      resolveThread: mortal(async (_pull, thread) => void resolved.add(thread)),
    });
    await playWith(stage, change).catch((error) => {
      expect(error.message).toBe('killed');
      return playWith(stage, change, { startId: 'second' });
    });
    expect({ ...outcomeOf(stage), resolved: resolved.size }, `write ${fatal}`).toEqual({
      ...outcomeOf(whole),
      resolved: 1,
    });
  }
});

test.each([
  ['has no reviews', undefined],
  ['declines the review', async () => ({ kind: 'declined', reason: 'the line is not in the diff' })],
])('where the forge %s, the whole finding is in the verdict', async (_name, postReview) => {
  const stage = new Stage(STORY);
  await playWith(stage, () => ({ postReview }));
  const { verdicts, inline, isReady } = outcomeOf(stage);
  expect(verdicts[0]).toContain(ON_LINE.evidence);
  expect([inline, isReady]).toEqual([[], true]);
});

test('a thread that cannot be resolved stays open, and holds nothing back', async () => {
  const stage = new Stage(STORY);
  const resolveThread = () => Promise.reject(new OutsideCallError('GraphQL is down', 'transient'));
  await playWith(stage, () => ({ resolveThread }));
  expect(outcomeOf(stage).isReady).toBe(true);
  expect(stage.reports.filter(({ event }) => event === 'threads-open')).toHaveLength(1);
});

test.each([
  ['nobody', true, 1],
  ['stranger', true, 0],
  ['operator', false, 0],
])(
  "on a person's pull request the approval settles the thread, where %s has replied",
  async (as, isReady, count) => {
    const stage = new Stage({ ...STORY, command: 'pr review' });
    const resolved = [];
    const change = () => ({ resolveThread: async (_pull, thread) => void resolved.push(thread) });
    const options = { command: 'run', forMs: 60_000 };
    await playWith(stage, change, options);
    const [finding] = stage.repo.state.pull(1).inlineComments;
    if (as !== 'nobody') stage.repo.reply(1, finding.id, 'This is wrong in b.js too.', { as });
    await stage.happen({ at: stage.clock.now() + 5000, commitOn: stage.heads[0] });
    await stage.happen({ at: stage.clock.now(), push: stage.commits[0], branch: 'feature' });
    await playWith(stage, change, options);
    expect(outcomeOf(stage, 1)).toMatchObject({ isReady, tasks: ['review', 'review'] });
    expect(resolved).toHaveLength(count);
  },
);

test.each([
  [{ path: '/work/src/é b.js', line: '12-14' }, 12],
  [{ path: ' src/é b.js ', line: 'L10' }, 10],
  [{ path: 'src/é b.js', line: 13 }, null],
  [{ path: 'src/é b.js', line: 9 }, null],
  [{ path: 'src/é b.js', line: 'the loop' }, null],
  [{ path: 'src/é b.js', line: -11 }, null],
  [{ path: 'gone.js', line: 1 }, null],
  [{ path: null, line: null }, null],
])('the place %j is on line %j of the diff', (place, line) => {
  const diff = [
    'diff --git a/src/é b.js b/src/é b.js\n--- a/src/é b.js\t\n+++ b/src/é b.js\t\n@@ -10,2 +10,3 @@\n a\n+b\n c',
    'diff --git a/gone.js b/gone.js\ndeleted file mode 100644\n--- a/gone.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n',
  ].join('\n');
  const { result } = parseResult('review', { ...FOUND, findings: [{ ...ON_LINE, ...place }] });
  expect(placesInDiff(result.findings, diff, '/work')).toEqual(
    line === null ? [] : [{ index: 0, path: 'src/é b.js', line }],
  );
});
