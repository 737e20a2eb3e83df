import { openBoard } from '../board/open-board.ts';
import { nightAgents } from './night-agents.ts';
import type { Demo } from './stage.ts';

/** Enough for the turn that never ends, and for whatever the operator starts beside it. */
const RUN = ['run', '--parallel', '3', '--interval', '0.5'];

/** A night in progress, with a job in each state, and the board on it. It lasts until Ctrl-C. */
export const boardDemo: Demo = {
  playTurn: (standIns, brief) => standIns.playNightTurn(brief),
  agents: nightAgents,

  async play({ standIns, standIn, context, page, clone, runWithAgent }) {
    const repo = standIns.createNightProject(standIn);
    const cwd = await clone(repo);
    const onOutput = (text: string): void => {
      for (const [, pull] of text.matchAll(/^MERGE_READY #(\d+) /gm)) standIns.endStory(repo, Number(pull));
    };
    const shown = [repo, standIns.createUnattendedProject(standIn)].map(({ name }) => name);
    await Promise.all([openBoard(context(cwd), { ...page, repo: shown }), runWithAgent(RUN, cwd, onOutput)]);
  },
};
