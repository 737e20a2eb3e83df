import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bundleSimulator } from '../simulation/bundle.ts';

const QUICK_SET = 300;

/** Each is one mistake made in a copy of core, with the rule that must catch it. `seed` saves the search for a rare one. */
const PLANTED = [
  {
    bug: 'a head is ready before its checks have been run',
    seed: 441,
    rule: /^false-ready: .*refuted/,
    edits: [{ from: "return config.proof !== 'off' && (isMarked ||", to: 'return false && (isMarked ||' }],
  },
  {
    bug: 'a pull request is called ready on a base that it has not been tried on',
    seed: 1133,
    rule: /^false-ready: .*merge with main/,
    edits: [{ from: 'due: present ? null', to: 'due: trials.length > 0 ? null' }],
  },
  {
    bug: 'the executor is blamed for a red base',
    seed: 76,
    rule: /^blamed-for-base/,
    edits: [{ from: "{ failure, outcome: 'red' }", to: "{ failure, outcome: 'fails' }" }],
  },
  {
    bug: 'an approval counts for any head',
    rule: /^false-ready: .*not approved/,
    edits: [{ from: 'return namesHead ?', to: 'return true ?' }],
  },
  {
    bug: 'a head without checks counts as having no CI',
    seed: 158,
    rule: /^false-ready: .*not green/,
    edits: [
      {
        from: 'if (snapshot.checks === null) {',
        to: "if (snapshot.checks?.length === 0) return { state: 'none', checks: [], reasons: [] };\nif (snapshot.checks === null) {",
      },
    ],
  },
  {
    bug: "any later post answers the operator's comment",
    rule: /has no answer/,
    edits: [
      {
        from: 'post.role !== null && post.marker === null',
        to: 'post.role !== null',
      },
    ],
  },
  {
    bug: "an outsider's comment is heard",
    rule: /^outsider|^false-ready/,
    edits: [{ from: '|| !isTrusted(author, rules)', to: '' }],
  },
  {
    bug: 'each runner counts only its own rounds',
    seed: 94,
    rule: /^unbounded/,
    edits: [
      {
        from: 'launch.period === period',
        to: 'launch.period === period && launch.runner === run.runner.id',
      },
    ],
  },
  {
    bug: 'two executors do not see each other',
    seed: 13,
    rule: /^two-pulls/,
    edits: [
      { from: 'if (launch) return { launch,', to: 'if (false) return { launch,' },
      {
        from: "carriedOn ?? newBranch(ref.number, issue?.issue.title ?? '', history)",
        to: 'run.runner.id',
      },
      { from: 'hasLostItsPull || wasTakenOver', to: 'false' },
    ],
  },
  {
    bug: "a dead runner's claim has no expiry",
    rule: /^nobodys-turn/,
    edits: [
      {
        from: "{ kind: 'theirs', until: last.expires }",
        to: "{ kind: 'theirs', until: null }",
      },
    ],
  },
  {
    bug: 'a failed call is never tried again',
    seed: 16,
    rule: /^unsettled/,
    edits: [{ from: 'this.agenda.note(engine, null);', to: '' }],
  },
  {
    bug: 'a running turn is never looked at',
    rule: /^unheeded/,
    edits: [{ from: 'agents.interrupt?.(turn.brief);', to: '' }],
  },
  {
    bug: 'a fallback is launched whether it is paused or not',
    seed: 35,
    rule: /^at-limit/,
    edits: [
      {
        from: 'if (pause === null || pause.until',
        to: 'if (paused.length > 0 || pause === null || pause.until',
      },
    ],
  },
  {
    bug: 'two review loops do not see each other',
    plot: 'pull',
    rule: /^two-executors/,
    edits: [{ from: 'if (launch) return { launch,', to: 'if (false) return { launch,' }],
  },
  {
    bug: 'pr review merges whatever the checks say',
    plot: 'pull',
    rule: /^false-ready: .*merged by pr review/,
    edits: [{ from: 'if (reasons.length > 0) return refuse(obstacle);', to: '' }],
  },
  {
    bug: 'greploop forgets the review that it had asked for',
    plot: 'greploop',
    rule: /^paid-twice/,
    edits: [
      {
        from: 'turn: run.turn + Number(isBriefNew),',
        to: 'turn: run.turn + Number(isBriefNew), earlierRun: null,',
      },
    ],
  },
  {
    bug: 'greploop ends before its fixes are reviewed',
    plot: 'greploop',
    rule: /^false-clean/,
    edits: [{ from: 'return run.reviews.at(-1)?.head === run.head;', to: 'return run.reviews.length > 0;' }],
  },
];

async function load(edits = []) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-loop-simulation-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'simulator.cjs');
  await bundleSimulator(file, edits);
  return createRequire(import.meta.url)(file).simulate;
}

test('the first histories break no rule, and reach every kind of trouble and ending', async () => {
  const simulate = await load();
  const scripts = [];
  for (let seed = 0; seed < QUICK_SET; seed++) {
    const { violation, script } = await simulate(seed);
    expect(violation, `seed ${seed}:\n${script().join('\n')}`).toBeNull();
    scripts.push(...script());
  }
  const all = scripts.join('\n');
  const wanted = [
    'is killed',
    'new machine',
    'reads a stale',
    'although that was stored',
    'sleeps for',
    'force-pushes',
    'forges an approval',
    'pushes a conflict',
    'rerun-check',
    'Question:',
    'BLOCKED',
    ' refuted',
    'resumes #',
    'because the operator cancelled it',
    'because the operator steered it',
    'spare takes this turn',
    'MERGE_READY',
    'Code tried today',
    'Carried over',
    'merges #',
    'ends: Merged',
    'ends: Not started',
    'ends: Waiting for the operator',
    'greploop is complete',
    'greploop is capped',
  ];
  expect(wanted.filter((words) => !all.includes(words))).toEqual([]);
});

test('a seed replays as the same script', async () => {
  const simulate = await load();
  const script = (await simulate(7)).script();
  expect((await simulate(8)).script()).not.toEqual(script);
  expect((await simulate(7)).script()).toEqual(script);
});

test.each(PLANTED)(
  'it catches a planted bug: $bug',
  async ({ rule, edits, plot = 'issues', seed: first = 0 }) => {
    const simulate = await load(edits);
    let violation = '';
    for (let seed = first; seed < 5 * QUICK_SET && !rule.test(violation); seed++)
      violation = (await simulate(seed, plot)).violation ?? '';
    expect(violation).toMatch(rule);
  },
);
