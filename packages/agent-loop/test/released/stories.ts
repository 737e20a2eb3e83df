// What a release is recorded doing. A story that has a recording must stay as it is.
import { scriptedBot } from '@agent-loop/testkit/internal';
import type { Stage } from './stage.ts';

const INTERVAL_MS = 5000;
const MINUTE = 60_000;
const BLOCK = '## Agent loop\nquality-gates: make check\ninstall: make\nci-grace: 0s\nturn-timeout: 4m\n';
const CRITERIA = [{ criterion: 'It greets', evidence: 'greet.test.js' }];

function willing({ task, findings }) {
  if (task === 'review') return { outcome: 'approve', summary: 'Good.', criteria: CRITERIA };
  if (task === 'triage')
    return { outcome: 'triaged', verdicts: findings.map(({ id }) => ({ id, verdict: 'fix' })) };
  return { outcome: 'done', summary: 'Done.', criteria: CRITERIA, files: ['a.js'] };
}

const isReady = ({ reports }) => reports.some(({ event }) => event === 'merge-ready');

export const STORIES = {
  'issue-with-findings': {
    command: 'run',
    block: BLOCK,
    failingCommit: 1,
    answer: (brief, { heads }) =>
      brief.task === 'review' && brief.head === heads[0]
        ? { outcome: 'findings', findings: [{ title: 'A letter is missing', evidence: 'I ran it' }] }
        : willing(brief),
    tasks: ['implement', 'implement', 'review', 'address', 'review'],
    hasEnded: isReady,
  },
  'issue-with-bot': {
    command: 'run',
    block: `${BLOCK}review-bot: greptile\n`,
    answer: willing,
    tasks: ['implement', 'triage', 'fix', 'review'],
    hasEnded: isReady,
  },
  'issue-parked': {
    command: 'run',
    block: BLOCK,
    answer: () => ({ outcome: 'blocked', reason: 'there is no database' }),
    tasks: ['implement'],
    hasEnded: ({ repo }) => repo.comments(1).some(({ body }) => /BLOCKED.*no database/s.test(body)),
  },
  'pr-review-merged': {
    command: 'pr review',
    block: BLOCK,
    failingCommit: 1,
    answer: willing,
    tasks: ['triage', 'fix', 'fix'],
    hasEnded: ({ repo }) => repo.pull(1).state === 'merged' && repo.head('feature') === null,
  },
};

export const RUNNER = { id: 'aaaa1111aaaa1111', clone: 'widgets' };

/** Plays on with one release's core, until the story has ended and nothing is left to do, or for `forMs`. */
export function play(core, stage: Stage, options = {}) {
  const { runner = RUNNER, startId = 'first', command = stage.story.command, forMs = 30 * MINUTE } = options;
  const { repo, clock, story } = stage;
  const ports = { ...stage.ports(), ...options.ports };
  const { repository } = repo.state;
  const config = core.configOf(core.parseConfig(story.block));
  let end = clock.now() + forMs;
  function isStopped() {
    if (story.hasEnded(stage)) end = Math.min(end, clock.now() + 2 * INTERVAL_MS);
    return clock.now() > end;
  }
  // The first release takes the bot itself, and later ones choose it by the block.
  const bot = core.reviewBotsOf ? () => scriptedBot : scriptedBot;
  const shared = { runner, startId, intervalMs: INTERVAL_MS };
  const limits = { intervalMs: INTERVAL_MS, dailyBudget: () => config.dailyBudget, isStopped };
  if (command === 'pr review') {
    const flags = { merge: options.merge ?? 'passed', maxRounds: null, timeoutMs: 10 * MINUTE, saved: null };
    const { number } = repo.pulls()[0];
    const loop = core.createPrReview({ ...shared, ...flags, bot, repository, number });
    return core.driveHeadless(core.single(core.createEngine(loop, ports)), ports, limits);
  }
  function assess(snapshot, reading, more) {
    const botReasons = core.botReasonsFor(scriptedBot, snapshot, reading, { now: clock.now(), gaps: [] });
    return core.assess(snapshot, reading, clock.now(), { botReasons, ...more });
  }
  const desk = { repo: repository.name, defaultBranch: 'main', assess, reviewBot: bot, config };
  const agenda = new core.IssueAgenda(ports, { ...shared, ...desk, scope: {}, isOneShot: false });
  return core.driveHeadless(agenda, ports, limits);
}
