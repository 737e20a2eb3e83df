import type { Brief } from '../../model/brief.ts';
import { OutsideCallError } from '../../model/errors.ts';
import type { Agents, Launch } from '../../ports/agents.ts';
import type { Report } from '../../ports/machine.ts';
import type { Ports } from '../../ports/ports.ts';
import { describeSpend, wasPaidFor } from '../../rules/budgets/budget.ts';
import { recordSpend } from '../../rules/budgets/daily-spend.ts';
import { pauseAfter, readPause, writePause } from '../../rules/budgets/pauses.ts';
import { wasCutOff } from '../cut-off.ts';
import type { Engine } from '../engine.ts';
import { describePauses, findAgent } from './admission.ts';
import type { Attendance } from './breaker.ts';
import type { Meter } from './meter.ts';

/** A provider turns an agent away at once. One that ran for longer has worked, whatever it reports. */
const FREE_REFUSAL_MS = 60_000;

export type TurnPorts = Pick<Ports, 'store' | 'clock' | 'reporter' | 'forge'> & { agents: Agents };

/** Launches the agent for a brief and hands the engine whatever came of it. */
export async function takeTurn(
  engine: Engine,
  brief: Brief,
  ports: TurnPorts,
  meter: Meter,
): Promise<Attendance> {
  const at = ports.clock.now();
  const { agent, paused } = await findAgent(brief.role, ports);
  if (agent === null || !(await meter.book(brief.id, at))) return 'excused';
  await engine.markLaunched(at, agent);
  if (paused.length > 0)
    report(ports, brief, 'info', 'fallback', `${agent} takes this turn; ${describePauses(paused)}`);
  report(ports, brief, 'info', 'turn-started', `${brief.role}: ${brief.title}`, {});
  const launch = await ports.agents.launch(brief, { agent, startedAt: at, loop: engine.key });
  const attendance = await settle(engine, { brief, at, agent }, launch, ports);
  if (launch.ending.kind === 'result') meter.checkUnits(agent, launch.spend);
  return attendance;
}

/** Settles a launch that a dead process left behind. */
export async function recoverTurn(engine: Engine, ports: TurnPorts): Promise<void> {
  const turn = await engine.openTurn();
  if (!turn || turn.launchedAt === null) return;
  const launch = await ports.agents.recover(turn.brief);
  // It was cut off with us, so a missing result is not the agent's failure.
  const ending = launch.ending.kind === 'result' ? launch.ending : { kind: 'interrupted' as const };
  const { brief, launchedAt: at, agent = ports.agents.nameFor(brief.role) } = turn;
  await settle(engine, { brief, at, agent }, { ...launch, ending }, ports);
}

async function settle(
  engine: Engine,
  { brief, at, agent }: { brief: Brief; at: number; agent: string },
  launch: Launch,
  ports: TurnPorts,
): Promise<Attendance> {
  const { ending, spend } = launch;
  const { store, agents, clock } = ports;
  const cost = [`${Math.round(launch.durationMs / 1000)}s`, describeSpend(spend)].filter(Boolean).join(', ');
  report(ports, brief, 'info', 'turn-ended', `${brief.role}: ${brief.title} ended (${cost})`, {
    durationMs: launch.durationMs,
    spend,
  });
  if (launch.refusedCommands.length > 0) {
    const message = `${agent} was refused: ${launch.refusedCommands.join('; ')} (see allow-commands)`;
    report(ports, brief, 'warning', 'commands-refused', message);
  }

  if (ending.kind === 'usage-limit' || ending.kind === 'outage' || ending.kind === 'login') {
    const hasWorked = wasPaidFor(spend) || launch.durationMs > FREE_REFUSAL_MS;
    await recordSpend(store, brief.id, at, hasWorked ? spend : null);
    await engine.abandon(spend, false);
    // A fallback must not end a run that could have waited for its own agent.
    if (ending.kind === 'login' && agent === agents.nameFor(brief.role))
      throw new OutsideCallError(`${agent} is not signed in: ${ending.fix}`, 'credentials');
    await writePause(store, agent, pauseAfter(ending, await readPause(store, agent), clock.now()));
    return 'excused';
  }
  await recordSpend(store, brief.id, at, spend);
  if (ending.kind === 'interrupted') {
    await engine.abandon(spend, true);
    return 'excused';
  }
  if (ending.kind === 'failed' && (await wasCutOff(ports, at))) {
    const message = `${brief.role}: ${brief.title} failed while this machine was asleep or offline, so it spends no round`;
    report(ports, brief, 'warning', 'turn-cut-off', message);
    await engine.abandon(spend, false);
    return 'excused';
  }
  // A parallel turn may just have been turned away, and its pause stands.
  if (((await readPause(store, agent))?.until ?? 0) <= at) await writePause(store, agent, null);

  const submission = ending.kind === 'result' ? await engine.submit(brief.id, ending.result, spend) : ending;
  if (!('problem' in submission)) return 'answered';
  report(
    ports,
    brief,
    'warning',
    'turn-failed',
    `${brief.role}: ${brief.title} failed: ${submission.problem}`,
  );
  await engine.fail(submission.problem, spend);
  return 'failed';
}

function report(
  { reporter }: TurnPorts,
  brief: Brief,
  level: Report['level'],
  event: string,
  message: string,
  cost?: Partial<Pick<Launch, 'durationMs' | 'spend'>>,
): void {
  const turn = cost && { id: brief.id, role: brief.role, task: brief.task, ...cost };
  reporter.report({ level, event, number: brief.pr ?? brief.issue, message, turn });
}
