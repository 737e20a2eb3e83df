import { randomUUID } from 'node:crypto';
import {
  createEngine,
  createGreploop,
  driveHeadless,
  type End,
  type Engine,
  type GreploopReport,
  type GreploopRequest,
  hashText,
  type LocalReviewer,
  single,
  terminalText,
} from '@agent-loop/core/internal';
import { checkGreptile } from '@agent-loop/greptile';
import { keepAwake } from '@agent-loop/runtime';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Context } from '../context.ts';
import { checkGuard } from '../doctor/guard-check.ts';
import { startOpenLoop } from '../drivers/open-agent/start.ts';
import { openAgentReviewer, type ReviewerFlags } from '../greploop/agent-reviewer.ts';
import { whileOnlyGreploop } from '../greploop/open-greploop.ts';
import { driveOptions, greploopPorts, greptileOptions, openAgent } from '../greploop/ports.ts';
import { checkRepository, openProject, type Project } from '../greploop/preflight.ts';
import { describeTurnLimits, untilOption } from '../limits.ts';
import { parseCount, withExample } from '../options.ts';
import { findHeadAndBase } from '../prove/local-base.ts';
import { addTurnFlags, isForOpenAgent, showEnd, type TurnFlags } from '../review-command.ts';
import { confirm } from '../terminal/confirm.ts';

interface GreploopFlags extends TurnFlags, ReviewerFlags {
  base?: string;
  maxReviews?: number;
  turnedDown?: string[];
  answer?: string;
}

interface Job extends Project {
  branch: string;
  flags: GreploopFlags;
  /** Absent when Greptile reviews. */
  reviewer?: LocalReviewer;
}

export function addGreploop(program: Command, context: Context): void {
  const command = program
    .command('greploop')
    .description(
      'review this branch with the Greptile CLI or any agent, and fix what is real, until nothing is left',
    )
    .option(
      '-b, --base <branch>',
      "review against this branch (default: Greptile's choice, or the default branch)",
      parseBase,
    )
    .addOption(
      new Option('--reviewer <name>', 'the agent tool that reviews in place of Greptile, or acp:COMMAND')
        .argParser(parseText)
        .conflicts('reviewerCommand'),
    )
    .option('--reviewer-command <command>', 'any program as the reviewer, run through the shell', parseText)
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
  const reviewer = await openAgentReviewer(context, { checkout, config }, flags);
  const branch = await checkRepository(context, checkout, reviewer === undefined);
  const job: Job = { checkout, config, flags, branch, reviewer };
  const isHeadless = !isForOpenAgent(flags, config);
  const end = await whileOnlyGreploop(context, checkout, async () => {
    if (reviewer) await findHeadAndBase(context, checkout, flags.base);
    else await checkGreptile(greptileOptions(context, checkout));
    const message = `limits: ${describeTurnLimits(config, flags.until).join(', ')}`;
    context.reporter.report({ level: 'info', event: 'started', message });
    return isHeadless ? drive(context, job) : prepare(context, job);
  });
  if (end || isHeadless) return showEnd(context, 'greploop', end, flags);
  const options = { branch, reviewer: flags.reviewer, reviewerCommand: flags.reviewerCommand };
  await startOpenLoop(context, { name: 'greploop', options }, flags);
}

/** Null when it was stopped from outside. */
async function drive(context: Context, job: Job): Promise<End | null> {
  const { env, store, clock, reporter } = context;
  const { config, flags } = job;
  const agents = await openAgent(context, job, 'executor', flags);
  const limits = driveOptions(context, config, flags.until);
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
      wanted = { ...flags, turnedDown: [], answer: undefined, maxReviews: end.ending.reviews + 1 };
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

function engineFor(
  context: Context,
  { checkout, branch, config, flags, reviewer }: Job,
): Engine<GreploopReport> {
  const request: GreploopRequest = {
    id: randomUUID().slice(0, 8),
    base: flags.base ?? null,
    // A command line can hold a key.
    reviewer: reviewer && hashText(JSON.stringify([flags.reviewer, flags.reviewerCommand])),
    maxReviews: flags.maxReviews ?? null,
    turnedDown: flags.turnedDown ?? [],
    answer: flags.answer ?? null,
    budget: config.issueBudget,
    commitTimeoutMs: config.turnTimeoutMs,
    signOff: config.signOff,
    gates: { preGate: config.preGate, qualityGates: config.qualityGates, gate: config.gate },
  };
  return createEngine(
    createGreploop({ root: checkout.root, branch }, request),
    greploopPorts(context, checkout, config, reviewer),
  );
}
