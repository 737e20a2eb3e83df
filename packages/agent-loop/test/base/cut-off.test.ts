// Each story is told whole, and then cut off after each of its writes in turn. It must always come out the same.
import { approvalPost, findApprovable, readMarker } from '@agent-loop/core/internal';
import { expect, test } from 'vitest';
import { sampled } from '../support/sample.ts';
import { GATED, isToldReady } from './memory-gate.ts';
import { type Cut, MemoryRun, type Setting } from './memory-run.ts';

interface Story extends Setting {
  play(run: MemoryRun): Promise<void>;
  tasks: string[];
  /** The kinds of our posts, in order. */
  posts: string[];
}

const PARTS = [
  { title: 'Third', body: '- C', dependsOn: [1, 2] },
  { title: 'First', body: '- A' },
  { title: 'Second', body: '- B', dependsOn: [1] },
];

const has = ({ repo }: MemoryRun, number: number, text: string) =>
  repo.comments(number).some(({ body }) => body.includes(text));
const isOperators = ({ repo }: MemoryRun, number: number) => repo.labels(number).includes('needs-operator');
const waitsWith = (run: MemoryRun, number: number, text: string) =>
  run.until(() => has(run, number, text) && isOperators(run, number));

/** What `agent-loop approve 1` posts. */
async function approve({ repo, config }: MemoryRun) {
  const issue = await repo.forge().issue(1);
  repo.comment(1, approvalPost(findApprovable({ issue, snapshot: null, config }), issue.comments.at(-1).id));
}

/** Other tests cut off the way to a ready pull request. */
async function makeReady(run: MemoryRun) {
  run.isCounting = false;
  run.repo.createIssue({ title: 'Greet' });
  await run.until(() => run.repo.pulls().some(({ head }) => isToldReady(run, 2, head)));
  run.isCounting = true;
}

const STORIES: Record<string, Story> = {
  "an outsider's issue is approved, planned and split": {
    block: 'plan: on',
    only: [1],
    answer: ({ task }) => ({
      result:
        task === 'plan'
          ? { outcome: 'planned', plan: 'In three steps.' }
          : { outcome: 'split', summary: 'It is large.', issues: PARTS },
    }),
    async play(run) {
      const { repo } = run;
      repo.createIssue({ title: 'Greet', body: 'In colour.', as: 'outsider', milestone: 'v1' });
      repo.comment(1, 'agent-loop approve');
      await waitsWith(run, 1, '[executor] Plan:');
      await approve(run);
      await waitsWith(run, 1, '[executor] Split:');
      expect(repo.state.records).toHaveLength(1);
      repo.comment(1, 'agent-loop approve');
      await run.until(() => has(run, 1, 'Split into #2, #3, #4'));
      expect(repo.state.records.slice(1)).toMatchObject([
        { item: { title: 'First', milestone: 'v1' }, blockedBy: [] },
        { item: { title: 'Second' }, blockedBy: [2] },
        { item: { title: 'Third' }, blockedBy: [2, 3] },
      ]);
      for (const part of [2, 3, 4]) repo.close(part);
      await waitsWith(run, 1, 'All parts are done');
    },
    tasks: ['plan', 'implement'],
    posts: ['notice', 'plan', 'notice', 'split', 'notice', 'parts', 'notice'],
  },
  'nothing is to change, and a reply starts it again': {
    block: '',
    answer: ({ sections }) => ({
      result: {
        outcome: 'no-change',
        summary: JSON.stringify(sections).includes('In French') ? 'French is there too.' : 'It greets.',
      },
    }),
    async play(run) {
      run.repo.createIssue({ title: 'Greet' });
      await waitsWith(run, 1, 'Nothing to change: It greets.');
      run.repo.comment(1, 'In French?');
      await waitsWith(run, 1, 'French is there too.');
    },
    tasks: ['implement', 'implement'],
    posts: ['no-change', 'no-change'],
  },
  'the base turns red, and is mended': {
    ...GATED,
    async play(run) {
      await makeReady(run);
      run.repo.push('main', { 'uses/broken': 'nowhere.txt' });
      await waitsWith(run, 2, 'fails by itself');
      const tip = run.repo.push('main', { 'uses/broken': null });
      await run.until(() => isToldReady(run, 2, tip));
    },
    tasks: ['implement', 'review'],
    posts: ['approve', 'notice', 'notice'],
  },
  'the merge with the base fails, and the executor mends it and its description': {
    ...GATED,
    answer(brief) {
      const { result, files } = GATED.answer(brief);
      const rewording = brief.task === 'address' && { title: 'Greet anew', description: 'Uses new.txt.' };
      return { files, result: { ...result, ...rewording } };
    },
    async play(run) {
      const { repo } = run;
      await makeReady(run);
      const { head } = repo.pull(2);
      repo.push('main', { 'old.txt': null, 'new.txt': 'old' });
      await run.timeline.runFor(3_600_000, () => run.tasks.includes('address'));
      // Once that turn has pushed, its summary and new description are on its own machine alone.
      run.isCounting = !run.cut.isMoved;
      await run.until(() => repo.pull(2).head !== head && isToldReady(run, 2, repo.pull(2).head));
    },
    tasks: ['implement', 'review', 'address', 'review'],
    posts: ['approve', 'notice', 'notice', 'summary', 'approve'],
  },
  'code brings the branch up to date': {
    ...GATED,
    async play(run) {
      const { repo } = run;
      repo.protect('main', { mustBeUpToDate: true });
      await makeReady(run);
      const { head } = repo.pull(2);
      repo.push('main');
      await run.until(() => repo.pull(2).head !== head && isToldReady(run, 2, repo.pull(2).head));
    },
    tasks: ['implement', 'review'],
    posts: ['approve', 'notice', 'notice', 'approve'],
  },
};

async function tell(story: Story, cut: Cut) {
  const run = new MemoryRun(story, cut);
  await story.play(run);
  const { records, commits } = run.repo.state;
  const markers = records
    .flatMap(({ comments }) => comments)
    .flatMap(({ body }) => readMarker(body)?.marker ?? []);
  // An approval is carried over before its merge is pushed, and another machine makes a merge of its own.
  const wasPushed = ({ head }) => !head || run.repo.pulls().some((pull) => commits.contains(pull.head, head));
  const outcome = {
    items: records.map(({ item }) => [item.title, item.state, item.labels.toSorted()]),
    posts: markers
      .filter(wasPushed)
      .map(({ kind }) => kind)
      .filter((kind) => kind !== 'launches'),
    told: [...new Set([...run.notifications.values()].map(({ text }) => text.split('\n')[0]))],
  };
  return { run, outcome };
}

const CASES = Object.keys(STORIES).flatMap((name) => [
  [name, 'the same machine', false],
  [name, 'another machine', true],
]);

test.each(CASES)('%s, through a kill after any write and a start on %s', async (name, _, isMoved) => {
  const story = STORIES[name];
  const whole = await tell(story, { after: Infinity, isMoved });
  expect([whole.run.tasks, whole.outcome.posts]).toEqual([story.tasks, story.posts]);

  for (const after of sampled(Array.from({ length: whole.run.writes }, (_, index) => index + 1))) {
    const { run, outcome } = await tell(story, { after, isMoved });
    const printed = run.printed.join('\n');
    expect(printed).toContain('KILLED');
    expect(outcome, printed).toEqual(whole.outcome);
    // Another machine cannot have the result of a turn that was not delivered.
    expect(run.tasks.length - story.tasks.length, printed).toBeOneOf(isMoved ? [0, 1] : [0]);
  }
});
