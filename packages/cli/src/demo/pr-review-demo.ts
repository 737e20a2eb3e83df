import { git } from '@agent-loop/runtime';
import type { Demo } from './stage.ts';

/** A pull request with two real bugs goes from 2/5 to merged. */
export const prReviewDemo: Demo = {
  playTurn: (standIns, brief) => standIns.playVoucherTurn(brief),

  async play({ standIns, standIn, env, say, clone, runWithAgent }) {
    const repo = standIns.createDemoProject(standIn);
    repo.runCi({ command: standIns.DEMO_TEST_COMMAND, env: { PATH: env.PATH ?? '' } });
    const bot = standIns.installGreptileBot(repo, standIns.reviewVoucherPull, { delayMs: 500 });
    try {
      const number = standIns.openVoucherPull(repo);
      say(`Greptile's bot is a stand-in too, with a script that reads the code of pull request #${number}.`);
      const cwd = await clone(repo);
      await runWithAgent(['pr', 'review', String(number), '--merge', '--interval', '0.2'], cwd);
      say(`\nThe bot's scores: ${bot.scores.map((score) => `${score}/5`).join(', then ')}.`);
      await git(['pull', '--quiet'], { cwd, env });
      say(
        `\n$ git pull && git show HEAD^2\n${await git(['show', '--format=%h %B', 'HEAD^2'], { cwd, env })}`,
      );
    } finally {
      bot.close();
    }
  },
};
