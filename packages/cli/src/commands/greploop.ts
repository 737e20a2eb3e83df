import { randomUUID } from 'node:crypto';
import {
  createEngine,
  createGreploop,
  driveHeadless,
  type End,
  type Engine,
  type GreploopReport,
  type GreploopRequest,
  single,
  terminalText,
} from '@agent-loop/core/internal';
import { checkGreptile } from '@agent-loop/greptile';
import { keepAwake } from '@agent-loop/runtime';
import { type Command, InvalidArgumentError } from 'commander';
import type { Context } from '../context.ts';
import { checkGuard } from '../doctor/guard-check.ts';
import { startOpenLoop } from '../drivers/open-agent/start.ts';
import { whileOnlyGreploop } from '../greploop/open-greploop.ts';
import { greploopPorts, greptileOptions, secretsOf } from '../greploop/ports.ts';
import { checkRepository, openProject, type Project } from '../greploop/preflight.ts';
import { describeTurnLimits, untilOption } from '../limits.ts';
import { parseCount, withExample } from '../options.ts';
import { addTurnFlags, isForOpenAgent, showEnd, type TurnFlags } from '../review-command.ts';
import { confirm } from '../terminal/confirm.ts';

/** The loop waits only while an agent's provider has paused it. */
const INTERVAL_MS = 1000;

interface GreploopFlags extends TurnFlags {
  base?: string;
  maxReviews?: number;
  turnedDown?: string[];
  answer?: string;
}

interface Job extends Project {
  branch: string;
  flags: GreploopFlags;
}

export function addGreploop(program: Command, context: Context): void {
  const command = program
    .command('greploop')
    .description('review this branch with the Greptile CLI, and fix what is real, until nothing is left')
    .option('-b, --base <branch>', "review against this branch (default: Greptile's choice)", parseBase)
    .option('--max-reviews <n>', 'the most reviews to pay for (default: 3)', parseCount)
    .option(
      '--turned-down <text>',
      'something that you have decided against; may be repeated',
      (text: string, earlier: string[] = []) => [...earlier, parseText(text)],
    )
    .option('--answer <text>', "your answer to the agent's question", parseText)
    .addOption(untilOption(context))
    .option('--json', 'print the report as JSON');
  withExample(addTurnFlags(command), 'agent-loop greploop -b main --agent claude-code').action(
    (flags: GreploopFlags) => greploop(context, flags),
  );
}

function parseBase(value: string): string {
  if (!/^[^\s-]\S*$/.test(value.trim())) throw new InvalidArgumentError('Give the name of a branch.');
  return value.trim();
}

function parseText(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Give some text.');
  return value.trim();
}

async function greploop(context: Context, flags: GreploopFlags): Promise<void> {
  const { checkout, config } = await openProject(context);
  const job: Job = { checkout, config, flags, branch: await checkRepository(context, checkout) };
  const isHeadless = !isForOpenAgent(flags, config);
  const end = await whileOnlyGreploop(context, checkout, async () => {
    await checkGreptile(greptileOptions(context, checkout));
    const message = `limits: ${describeTurnLimits(config, flags.until).join(', ')}`;
    context.reporter.report({ level: 'info', event: 'started', message });
    return isHeadless ? drive(context, job) : prepare(context, job);
  });
  if (end || isHeadless) return showEnd(context, 'greploop', end, flags);
  await startOpenLoop(context, { name: 'greploop', options: { branch: job.branch } }, flags);
}

/** Null when it was stopped from outside. */
async function drive(context: Context, job: Job): Promise<End | null> {
  const { adapters, env, home, signal, store, clock, reporter } = context;
  const { checkout, config, flags } = job;
  const agents = await context.factories.agents({
    ...{ adapters, env, home, signal, clock, reporter, checkout, config },
    agent: flags.agent,
    agentCommand: flags.agentCommand,
    fallback: flags.fallback,
    roles: ['executor'],
    secrets: secretsOf(context),
  });
  const limits = {
    intervalMs: INTERVAL_MS,
    until: flags.until,
    issueBudget: () => config.issueBudget,
    dailyBudget: () => config.dailyBudget,
    isStopped: () => signal.aborted,
  };
  const letSleep = keepAwake(env);
  try {
    for (let wanted = flags; ; ) {
      const agenda = single(engineFor(context, { ...job, flags: wanted }));
      const end = (await driveHeadless(
        agenda,
        { store, clock, reporter, agents },
        limits,
      )) as End<GreploopReport> | null;
      if (end?.ending.outcome !== 'capped' || !(await askToGoOn(context, end))) return end;
      wanted = { base: flags.base, maxReviews: end.ending.reviews + 1 };
    }
  } finally {
    letSleep();
  }
}

function askToGoOn(context: Context, { text }: End): Promise<boolean> {
  return confirm(
    context,
    context.stderr,
    `\n${terminalText(text)}\n\nFix what remains and pay for one more review?`,
  );
}

/** Takes the options in and stops short of any slow work, which is for `next`. Null unless the loop is over. */
async function prepare(context: Context, job: Job): Promise<End | null> {
  await checkGuard(context, job.checkout.root);
  const halt = await engineFor(context, job).advance(() => false);
  return halt.kind === 'end' ? halt : null;
}

function engineFor(context: Context, { checkout, branch, config, flags }: Job): Engine<GreploopReport> {
  const request: GreploopRequest = {
    id: randomUUID().slice(0, 8),
    base: flags.base ?? null,
    maxReviews: flags.maxReviews ?? null,
    turnedDown: flags.turnedDown ?? [],
    answer: flags.answer ?? null,
    budget: config.issueBudget,
    commitTimeoutMs: config.turnTimeoutMs,
    signOff: config.signOff,
  };
  return createEngine(
    createGreploop({ root: checkout.root, branch }, request),
    greploopPorts(context, checkout, config),
  );
}
