import type { GreploopReport } from '@agent-loop/core/internal';
import {
  type CliComment,
  type CliReview,
  type CliReviewScript,
  type Files,
  installGreptileCli,
} from '@agent-loop/stand-in';
import { onTestFinished } from 'vitest';
import { createWorld, type Turn, type TurnHandler, type WorldOptions } from '../support/world.ts';

export const MESSAGE = 'address greptile review feedback';
export const SOURCE = Array.from({ length: 30 }, (_, index) => `step(${index + 1});\n`).join('');

export const OVERFLOW = {
  id: 'overflow',
  path: 'a.js',
  line: 5,
  body: 'The counter overflows past its limit.',
};
export const RACE = { id: 'race', path: 'a.js', line: 15, body: 'Two writers race for the lock.' };
export const LEAK = { id: 'leak', path: 'b.js', line: 5, body: 'The socket leaks on a timeout.' };
export const CLEAN: CliReview = { confidence: 5 };

export function found(...comments: CliComment[]): CliReview {
  return { comments, confidence: 2 };
}

export function triageAll(turn: Turn, verdict: object = { verdict: 'fix' }): object {
  return { outcome: 'triaged', verdicts: turn.brief.findings?.map(({ id }) => ({ id, ...verdict })) };
}

export function edited(turn: Turn, files: Files): object {
  turn.write(files);
  return { outcome: 'done', summary: 'Fixed.', files: Object.keys(files) };
}

/** Adds a line to the end of each finding's file, where no finding is. */
export function fixAll(turn: Turn): object {
  const paths = turn.brief.findings?.map(({ path }) => path) ?? [];
  return edited(turn, Object.fromEntries(paths.map((path) => [path, `${turn.read(path)}mend();\n`])));
}

/** Marks everything FIX, and fixes it in this way. */
export function fixing(fix: TurnHandler = fixAll): TurnHandler {
  return (turn) => (turn.brief.task === 'triage' ? triageAll(turn) : fix(turn));
}

/** A clone on a branch with one commit, a stand-in `greptile`, and no forge token. */
export async function createBranch(reviews: (CliReview | null)[] | CliReviewScript, options?: WorldOptions) {
  const world = await createWorld(options);
  delete world.env.GH_TOKEN;
  world.git('switch', '--quiet', '--create', 'feature');
  world.write({ 'a.js': SOURCE, 'b.js': SOURCE.replaceAll('step', 'walk') });
  world.git('add', '.');
  world.git('commit', '--quiet', '--message', 'Add the feature');
  const script: CliReviewScript = Array.isArray(reviews)
    ? ({ number }) => reviews[number - 1] ?? null
    : reviews;
  const greptile = await installGreptileCli(world.bin, script);
  if (!options?.keep) onTestFinished(greptile.close);

  const args = (agent: TurnHandler, ...flags: string[]) => [
    'greploop',
    '--agent-command',
    world.agent(agent),
    ...flags,
  ];
  return {
    ...world,
    greptile,
    args,
    async greploop(agent: TurnHandler = fixing(), ...flags: string[]) {
      const result = await world.cli(args(agent, '--json', ...flags));
      return { ...result, report: JSON.parse(result.stdout || 'null') as GreploopReport };
    },
    /** The subjects of the commits that were added to the branch. */
    commits: () => world.git('log', '--format=%s', 'origin/main..').split('\n').slice(0, -1),
    tasks: () => world.turns.map(({ brief }) => brief.task),
  };
}

export function ids(findings: { id: string }[] = []): string[] {
  return findings.map(({ id }) => id);
}
