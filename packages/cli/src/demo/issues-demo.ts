import { AgentLoopError, DEFAULT_CONFIG, EXIT } from '@agent-loop/core/internal';
import type { PullRecord, StandInRepo } from '@agent-loop/stand-in';
import type { Demo, Stage } from './stage.ts';
import { describeThread } from './thread.ts';

const RUN = ['run', '--until-idle', '--interval', '0.2'];

interface Ready {
  pull: PullRecord;
  signal: string;
}

/** The main job: issues become reviewed, green pull requests, and the demo merges as the operator would. */
export const issuesDemo: Demo = {
  playTurn: (standIns, brief) => standIns.playDemoTurn(brief),

  async play(stage) {
    const repo = openProject(stage);
    const clone = await stage.clone(repo);

    const ready = await runUntilIdle(stage, repo, clone);
    stage.say('\nagent-loop run never merges. The demo now plays the operator:');
    for (const { pull } of ready) {
      repo.merge(pull.number, { method: 'squash' });
      stage.say(`  merged #${pull.number} ${pull.title}`);
    }

    for (const { pull, signal } of await runUntilIdle(stage, repo, clone)) {
      stage.say(`\n${describeThread(pull)}\n\n${signal}`);
    }
  },
};

function openProject({ standIns, standIn, env, say }: Stage): StandInRepo {
  const repo = standIns.createDemoProject(standIn);
  const command = standIns.DEMO_TEST_COMMAND;
  repo.runCi({
    command,
    env: { PATH: env.PATH ?? '' },
    onResult: (run) => say(`  (CI ran \`${command}\` on ${run.suite.commit.slice(0, 7)}: ${run.conclusion})`),
  });
  say(`\nThe open issues of ${repo.name}:`);
  for (const issue of repo.state.items) {
    const dependency = /^Depends on .*/m.exec(issue.body)?.[0].toLowerCase();
    say(`  #${issue.number} ${issue.title}${dependency ? ` (${dependency})` : ''}`);
  }
  return repo;
}

/** The pull requests that `run` itself called ready, each with the line in which it did. */
async function runUntilIdle(stage: Stage, repo: StandInRepo, clone: string): Promise<Ready[]> {
  const lines = (await stage.runWithAgent(RUN, clone)).split('\n');
  const ready = repo.pulls().flatMap((pull) => {
    const signal = lines.findLast((line) => line.startsWith(`MERGE_READY #${pull.number} `));
    const isStillReady = pull.state === 'open' && pull.labels.includes(DEFAULT_CONFIG.needsOperatorLabel);
    return signal !== undefined && isStillReady ? [{ pull, signal }] : [];
  });
  if (ready.length === 0) throw unfinished(stage, repo);
  return ready;
}

/** A real agent may ask a question or give up. What it wrote is shown before the stand-in goes. */
function unfinished(stage: Stage, repo: StandInRepo): AgentLoopError {
  for (const item of repo.state.items) {
    if (item.state === 'open' && item.comments.length > 0) stage.say(`\n${describeThread(item)}`);
  }
  return new AgentLoopError('no pull request became ready; the threads above say why', EXIT.workLeft);
}
