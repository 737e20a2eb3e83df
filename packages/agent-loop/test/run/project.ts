import { expect } from 'vitest';
import {
  createWorld,
  type Machine,
  type TurnHandler,
  type World,
  type WorldOptions,
} from '../support/world.ts';

const CRITERIA = [{ criterion: 'It greets', evidence: 'greet.test.js::greets' }];
export const IMPLEMENTED = { outcome: 'done', summary: 'Adds the greeting.', criteria: CRITERIA };
export const APPROVED = { outcome: 'approve', summary: 'The tests pass.', criteria: CRITERIA };
export const QUESTION = {
  outcome: 'question',
  question: 'Which colour?',
  context: 'Both are used.',
  replyWith: 'red or blue',
};

export function findings(...titles: string[]) {
  return {
    outcome: 'findings',
    findings: titles.map((title) => ({ title, evidence: `I ran it: ${title}` })),
  };
}

export type Script = Partial<Record<'implement' | 'address' | 'review' | 'qa', TurnHandler>>;

/** Scripted agents that do their job without a hitch. */
export const WILLING: Required<Script> = {
  implement({ brief, write }) {
    write({ [`issue-${brief.issue}.txt`]: 'done\n' });
    return IMPLEMENTED;
  },
  address({ brief, write }) {
    write({ 'fix.txt': `${brief.id}\n` });
    return {
      outcome: 'done',
      summary: 'Fixed.',
      replies: brief.threads?.map(({ id }) => ({ id, text: `Done in ${id}.` })),
    };
  },
  review: () => APPROVED,
  qa: () => APPROVED,
};

/** A repository with one open issue, #1, and no CI to wait for. */
export async function createProject(options: WorldOptions = {}) {
  const world = await createWorld({ ...options, config: { 'ci-grace': '0s', ...options.config } });
  world.repo.createIssue({ title: 'Greet people', body: '- It greets' });
  return world;
}

export function runArgs(world: World, script: Script = {}, ...args: string[]) {
  const agent = world.agent((turn) => ({ ...WILLING, ...script })[turn.brief.task](turn));
  return ['run', '--interval', '0.1', '--agent-command', agent, ...args];
}

/** Runs until idle, and resolves to all that was printed. */
export async function run(world: World, script: Script = {}, args: string[] = [], machine: Machine = world) {
  const { stdout, stderr, exitCode } = await machine.cli(runArgs(world, script, '--until-idle', ...args));
  expect(exitCode, stdout + stderr).toBe(0);
  return stdout + stderr;
}

export function tasks(world: World) {
  return world.turns.map((turn) => turn.brief.task);
}

/** The comments of a thread without their markers, and without the launch records. */
export function said(world: World, number: number) {
  const bodies = world.repo.comments(number).map((comment) => comment.body);
  return bodies
    .filter((body) => !body.includes('"kind":"launches"'))
    .map((body) => body.replace(/\n+<!-- agent-loop.*$/, ''));
}
