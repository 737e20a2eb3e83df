import {
  type BotAnswer,
  type BotOptions,
  type BotRemark,
  GREPTILE_LOGIN,
  installGreptileBot,
} from '@agent-loop/stand-in';
import { onTestFinished } from 'vitest';
import { createWorld, type Machine, type TurnHandler, type WorldOptions } from '../support/world.ts';

export const AS_BOT = { as: GREPTILE_LOGIN };
export const FILES = { 'a.js': 'one();\ntwo();\n', 'b.js': 'three();\n' };
export const BUG: BotRemark = { path: 'a.js', line: 1, severity: 'P1', title: 'The counter overflows' };
export const NIT: BotRemark = { path: 'b.js', line: 1, severity: 'P2', title: 'Prefer another name' };
export const HOLE: BotRemark = {
  path: 'b.js',
  line: 1,
  severity: 'P1',
  isSecurity: true,
  title: 'The id is pasted into SQL',
};
export const CLEAN = { score: 5 };
export const REJECTED = { verdict: 'rejected', basis: 'fact', evidence: 'a.js:1 checks the bound first.' };

export function scored(score: number | null, ...remarks: BotRemark[]) {
  return { score, remarks };
}

/** Gives each finding the verdict for its title, and `fix` to the rest. */
export function triage(...rulings: [BotRemark, object][]): TurnHandler {
  return ({ brief }) => ({
    outcome: 'triaged',
    verdicts: brief.findings.map(({ id, body }) => ({
      id,
      verdict: 'fix',
      ...rulings.find(([{ title }]) => body.includes(title))?.[1],
    })),
  });
}

export const fix: TurnHandler = ({ brief, write, read }) => {
  const files = [...new Set(brief.findings.map(({ path }) => (path in FILES ? path : 'a.js')))];
  for (const path of files) write({ [path]: `${read(path)}mend('${brief.id}');\n` });
  return { outcome: 'done', summary: 'Mended.', files };
};

export type Script = { triage?: TurnHandler; fix?: TurnHandler };

interface PullOptions extends WorldOptions {
  /** By default the stand-in reviews each push, which spares the wait before a request. */
  bot?: BotOptions;
  pull?: { as?: string; fork?: boolean; draft?: boolean; body?: string };
}

/** Pull request #1 and a stand-in bot that gives these answers in turn, and then the last one again. */
export async function createPull(answers: BotAnswer[], options: PullOptions = {}) {
  const world = await createWorld({ ...options, config: { 'ci-grace': '0s', ...options.config } });
  const { repo } = world;
  const bot = installGreptileBot(
    repo,
    ({ count }) => answers[count - 1] ?? answers.at(-1),
    options.bot ?? { reviewsPushes: true },
  );
  if (!options.keep) onTestFinished(bot.close);
  repo.openPull({ branch: 'feature', title: 'Count things', files: FILES, ...options.pull });

  function args(flags: string[] = [], script: Script = {}) {
    const agent = world.agent((turn) => ({ triage: triage(), fix, ...script })[turn.brief.task](turn));
    return ['pr', 'review', '1', '--interval', '0.1', '--agent-command', agent, ...flags];
  }
  const bodies = () =>
    repo
      .comments(1)
      .filter(({ author }) => !author.isBot)
      .map(({ body }) => body);
  return {
    ...world,
    bot,
    args,
    /** Runs the loop to its end, and gives its report together with the exit code. */
    async review(flags: string[] = [], script: Script = {}, machine: Machine = world) {
      const { stdout, stderr, exitCode } = await machine.cli(args([...flags, '--json'], script));
      return { ...JSON.parse(stdout || '{}'), exitCode, stderr };
    },
    bodies,
    requests: () => bodies().filter((body) => body.startsWith('@greptileai review')),
    replies: () =>
      repo
        .pull(1)
        .inlineComments.filter(({ inReplyTo }) => inReplyTo)
        .map(({ body }) => body.split('\n')[0]),
    tasks: () => world.turns.map(({ brief }) => brief.task),
    commits: (ref = 'feature') =>
      repo.state.git
        .run(['log', '--format=%B', '-z', ref])
        .split('\0')
        .map((text) => text.trim())
        .filter((text) => text.startsWith('Address')),
    state: () => (repo.pull(1).merge ? 'merged' : repo.pull(1).state),
  };
}

/** Sets up the notify command, and gives a function that lists what it has been sent. */
export function listen(machine: Machine): () => { event: string; text: string }[] {
  machine.write({ '../notes': '' });
  const script =
    'console.log(JSON.stringify({event: process.env.AGENT_LOOP_EVENT, text: process.env.AGENT_LOOP_TEXT}))';
  machine.env.AGENT_LOOP_NOTIFY_COMMAND = `node -e '${script}' >> '${machine.dir}/../notes'`;
  return () =>
    machine
      .read('../notes')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
}
