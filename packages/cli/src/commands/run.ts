import {
  type Config,
  driveHeadless,
  IssueAgenda,
  LockHeldError,
  previewIssues,
  ROLES,
  type Role,
  roleName,
} from '@agent-loop/core/internal';
import { keepAwake, keepHeapSmall } from '@agent-loop/runtime';
import type { Command } from 'commander';
import { noteUncontained } from '../containment.ts';
import type { Context } from '../context.ts';
import { describeTurnLimits, untilOption } from '../limits.ts';
import { openAgents, openLoopPorts } from '../loop-ports.ts';
import {
  type AgentFlags,
  addAgentFlags,
  fallbackOption,
  parseCount,
  parseNumber,
  parseRole,
  parseSeconds,
  repoOption,
  withExample,
} from '../options.ts';
import { describePreview } from '../run/dry-run.ts';
import { checkStart, DEFAULT_INTERVAL_MS, describeRun, type IssueWork } from '../run/open-issues.ts';
import { createProgress } from '../run/progress.ts';
import { openSession, requireCheckout, requireConfig, type Session } from '../session.ts';
import { showUnbrokenInPipe } from '../terminal/layout.ts';

interface RunFlags extends AgentFlags {
  repo?: string;
  role?: Role[];
  milestone?: string;
  parallel: number;
  interval?: number;
  until?: number;
  untilIdle?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export function addRun(program: Command, context: Context): void {
  const command = program
    .command('run')
    .description('take issues to reviewed, green pull requests')
    .argument('[issue|pr...]', 'work only on these', (value: string, named: number[] = []) => [
      ...named,
      parseNumber(value),
    ])
    .option(
      '--role <role>',
      'take only the turns of this role; may be repeated',
      (value: string, roles: Role[] = []) => [...roles, ...value.split(',').map(parseRole)],
    )
    .option('--milestone <title>', 'pick from this milestone, then from the next')
    .option('--parallel <n>', 'how many turns run at once', parseCount, 1)
    .option('--interval <secs>', 'seconds between two looks (default: 2)', parseSeconds)
    .addOption(untilOption(context))
    .option('--until-idle', 'end when no agent can do anything now')
    .option('--dry-run', 'list the queue and the next steps, and write nothing')
    .option('--json', 'print one JSON event a line')
    .addOption(repoOption());
  withExample(
    addAgentFlags(command).addOption(fallbackOption()),
    'agent-loop run 12 15 --agent claude-code --until 07:00',
  ).action((named: number[], flags: RunFlags) => run(context, named, flags));
}

async function run(context: Context, named: number[], flags: RunFlags): Promise<void> {
  const session = await openSession(context, flags);
  requireCheckout(session.checkout);
  const progress = await createProgress(context, flags.json === true);
  context.reportTo(progress);
  await session.forge.repository();
  const work: IssueWork = {
    config: await requireConfig(context, session),
    roles: ROLES.filter((role) => flags.role?.includes(role) ?? true),
    scope: { only: named.length > 0 ? named : undefined, milestone: flags.milestone },
  };
  if (!flags.dryRun) return drive(context, session, work, flags).finally(() => progress.finish());
  await checkStart(context, session, work);
  const preview = await previewIssues(
    { forge: session.forge, store: context.store },
    await describeRun(context, session, work),
  );
  showUnbrokenInPipe(describePreview(preview), context);
}

async function drive(context: Context, session: Session, work: IssueWork, flags: RunFlags): Promise<void> {
  const { config, roles } = work;
  const { parallel, until, untilIdle = false, interval: intervalMs = DEFAULT_INTERVAL_MS } = flags;
  const agents = await openAgents(
    context,
    session,
    flags,
    config,
    roles.filter((role) => role !== 'qa' || config.qaGate),
  );
  const ports = await openLoopPorts(context, session, { commits: roles.includes('executor') });
  await checkStart(context, session, work);

  keepHeapSmall();
  const releases = [keepAwake(context.env)];
  try {
    for (const role of roles) releases.push(await lockRole(context, session, role));
    context.reporter.report({
      level: 'info',
      event: 'started',
      message: `${session.repo}: ${describeLimits(config, parallel, until)}`,
    });
    noteUncontained(context, config);
    const agenda = new IssueAgenda(ports, {
      ...(await describeRun(context, session, work)),
      intervalMs,
      isOneShot: untilIdle,
    });
    const isStopped = (): boolean => context.signal.aborted;
    await driveHeadless(
      agenda,
      { ...ports, agents },
      {
        intervalMs,
        parallel,
        roles,
        until,
        untilIdle,
        isStopped,
        issueBudget: () => agenda.config.issueBudget,
        dailyBudget: () => agenda.config.dailyBudget,
      },
    );
    const message = isStopped()
      ? 'stopped; nothing is lost, and the same command resumes'
      : 'done: no agent has anything to do now';
    context.reporter.report({ level: 'info', event: isStopped() ? 'stopped' : 'idle', message });
  } finally {
    for (const release of releases) await release();
  }
}

async function lockRole({ store }: Context, { checkout }: Session, role: Role): Promise<() => Promise<void>> {
  try {
    return await store.lock(['roles', requireCheckout(checkout).root, role]);
  } catch (error) {
    if (!(error instanceof LockHeldError)) throw error;
    throw new LockHeldError(
      `process ${error.pid} is already the ${roleName(role)} in this clone: stop it, or use --parallel there`,
      error.pid,
    );
  }
}

function describeLimits(config: Config, parallel: number, until: number | undefined): string {
  return [
    `max-rounds ${config.maxRounds}`,
    `max-open-prs ${config.maxOpenPrs}`,
    ...describeTurnLimits(config, until),
    `parallel ${parallel}`,
  ].join(', ');
}
