import { git } from '@agent-loop/runtime';
import type { Demo } from './stage.ts';

/** A branch with two real bugs, a false alarm and a matter of taste goes through the local review loop. */
export const greploopDemo: Demo = {
  playTurn: (standIns, brief) => standIns.playGreploopTurn(brief),

  async play({ standIns, standIn, bin, env, say, clone, runWithAgent }) {
    const { repo, branch } = standIns.createGreploopProject(standIn);
    const cwd = await clone(repo);
    await git(['switch', '--quiet', branch], { cwd, env });
    const greptile = await standIns.installGreptileCli(bin, standIns.reviewGreploopProject);
    say(`\`greptile\` is a stand-in too, with a script that reads the code of the branch ${branch}.`);
    try {
      await runWithAgent(['greploop'], cwd);
    } finally {
      await greptile.close();
    }
    say(
      `\n$ git log --patch @{upstream}..\n${await git(['log', '--patch', '--format=%n%h %s', '@{upstream}..'], { cwd, env })}`,
    );
  },
};
