// The three loops behind one face, for what has to hold in each. Every one has a single thing to mend.
import * as branch from '../greploop/branch.ts';
import * as pull from '../pr-review/pull.ts';
import { createProject, WILLING } from '../run/project.ts';
import type { TurnHandler, World, WorldOptions } from '../support/world.ts';

export interface Loop extends World {
  /** The command without an agent. */
  command: string[];
  /** Does its job without a hitch. */
  willing: TurnHandler;
  /** The command with an agent that takes the turn which edits files in this way. */
  editing(edit?: TurnHandler, ...flags: string[]): string[];
  /** The newest commit of the work, as a name that `git` in the clone knows. */
  fetchHead(): string;
}

const FINDING = { path: 'a.js', line: 1 };

/** `title` is the text of the reviewer's finding. */
export const LOOPS = {
  async run(options?: WorldOptions): Promise<Loop> {
    const world = await createProject(options);
    const command = ['run', '--interval', '0.1', '--until-idle'];
    return describe(world, command, WILLING, () => fetched(world, 'issue-1-greet-people'));
  },
  async greploop(options?: WorldOptions, title = 'It overflows'): Promise<Loop> {
    const world = await branch.createBranch(
      [branch.found({ ...FINDING, body: title }), branch.CLEAN],
      options,
    );
    return describe(world, ['greploop'], { triage: branch.triageAll, fix: branch.fixAll }, () => 'HEAD');
  },
  async 'pr review'(options?: WorldOptions, title = 'It overflows'): Promise<Loop> {
    const world = await pull.createPull([pull.scored(2, { ...pull.BUG, title }), pull.CLEAN], options);
    const command = ['pr', 'review', '1', '--interval', '0.1'];
    return describe(world, command, { triage: pull.triage(), fix: pull.fix }, () =>
      fetched(world, 'feature'),
    );
  },
};

function fetched(world: World, name: string): string {
  world.git('fetch', '--quiet');
  return `origin/${name}`;
}

function describe(
  world: World,
  command: string[],
  script: Record<string, TurnHandler>,
  fetchHead: () => string,
): Loop {
  const willing: TurnHandler = (turn) => script[turn.brief.task]?.(turn);
  function editing(edit = willing, ...flags: string[]): string[] {
    const agent = world.agent((turn) => (/fix|implement/.test(turn.brief.task) ? edit : willing)(turn));
    return [...command, '--agent-command', agent, ...flags];
  }
  return { ...world, command, willing, editing, fetchHead };
}
