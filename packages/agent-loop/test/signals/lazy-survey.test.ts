import { computeWatchSignals, DEFAULT_CONFIG, readOverview, surveyPulls } from '@agent-loop/core/internal';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectToStandIn } from '../github/connect.ts';

const STEPS = {
  push: (repo, number, step) => repo.pushToPull(number, { [`seeded-${number}.txt`]: `${step}\n` }),
  conflict: (repo, number, step) => repo.push('main', { [`seeded-${number}.txt`]: `main ${step}\n` }),
  operator: (repo, number) => repo.comment(number, 'Look again'),
  executor: (repo, number) => repo.comment(number, '[executor] Pushed fix: it'),
  findings: (repo, number) => repo.comment(number, '[reviewer] Review: one finding'),
  approve: (repo, number) => repo.comment(number, `[reviewer] LGTM — ${repo.pull(number).head}`),
  question: (repo, number) => repo.comment(number, '[reviewer] Question: which?'),
  onIssue: (repo) => repo.comment(1, 'That one'),
  inline: (repo, number) =>
    repo.inlineComment(number, { path: `seeded-${number}.txt`, line: 1, body: 'Why?' }),
  label: (repo, number) => repo.addLabel(number, 'needs-operator'),
  edit(repo, number, step) {
    for (const { id, body } of repo.comments(number).slice(-1)) repo.editComment(id, `${body}\n\n${step}`);
  },
  remove(repo, number) {
    for (const { id } of repo.comments(number).slice(-1)) repo.deleteComment(id);
  },
  nothing: () => undefined,
};

const step = fc.record({
  name: fc.constantFrom(...Object.keys(STEPS)),
  number: fc.constantFrom(2, 3),
  pauseMs: fc.constantFrom(0, 0, 5000, 700_000),
});

test.each([
  ['reviewer', 1],
  ['qa', 2],
])('lazy reads give the %s the signals that reading everything gives', async (role, seed) => {
  const { standIn, repo, forge } = await connectToStandIn();
  repo.seed({ issues: 1, pulls: 2, describe: (number) => (number === 2 ? { body: 'Closes #1' } : {}) });
  const config = { ...DEFAULT_CONFIG, qaGate: role === 'qa' };
  const said = new Set();
  let eager = { cursor: null };
  let lazy = { cursor: {}, memo: null };

  for (const [index, { name, number, pauseMs }] of fc
    .sample(step, { seed, numRuns: role === 'qa' ? 15 : 40 })
    .entries()) {
    standIn.clock.advance(pauseMs);
    STEPS[name](repo, number, index);
    const context = { reading: { kind: 'read', config }, now: standIn.clock.now() };
    lazy = await surveyPulls(
      forge,
      { role, config, context, options: {} },
      await readOverview(forge, lazy.memo),
      lazy,
    );
    eager = computeWatchSignals(
      role,
      await Promise.all([forge.snapshot(2), forge.snapshot(3)]),
      eager.cursor,
      context,
    );
    expect(lazy.signals, `step ${index}: ${name} on #${number}`).toEqual(eager.signals);
    for (const { kind } of lazy.signals) said.add(kind);
  }
  expect(said.size).toBeGreaterThanOrEqual(role === 'qa' ? 1 : 3);
});
