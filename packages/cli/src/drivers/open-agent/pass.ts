import {
  type Admit,
  type Brief,
  type Engine,
  EXIT,
  type Failures,
  type Halt,
  isDailyBudgetUsedUp,
  mayClear,
  type Role,
  recordSpend,
  UNKNOWN_SPEND,
} from '@agent-loop/core/internal';
import type { Clone } from './clone.ts';
import type { OpenLoop } from './open-loop.ts';
import type { HandedTurn, Stop } from './records.ts';

const OVER_BUDGET =
  'daily-budget is used up on this machine, so no turn starts until the last 24 hours are under it';

export interface Pass {
  clone: Clone;
  loop: OpenLoop;
  role: Role | null;
  /** Delivers the result that was just accepted, and starts nothing. */
  onlyFinish: boolean;
  failures: Failures;
}

export function isEngineOf(turn: HandedTurn | null, engine: Engine): boolean {
  return JSON.stringify(turn?.engineKey) === JSON.stringify(engine.key);
}

/** Does the bookkeeping of every engine that is due, until one has a turn for this agent. */
export async function makePass(pass: Pass): Promise<Stop> {
  const { clone, loop, role, onlyFinish } = pass;
  const last = await clone.records.turn.read();
  const isOverBudget = await isDailyBudgetUsedUp(clone.store, loop.config.dailyBudget, clone.clock.now());
  const admitting =
    (mayStart: boolean): Admit =>
    (work) =>
      !clone.signal.aborted && (role === null || work.role === role) && (work.stage === 'finish' || mayStart);
  const mayStart = !onlyFinish && !isOverBudget;

  const due = await loop.agenda.due(admitting(mayStart));
  const lastEngine = due.filter((engine) => isEngineOf(last, engine));
  const others = onlyFinish ? [] : due.filter((engine) => !isEngineOf(last, engine));
  let reason = isOverBudget ? OVER_BUDGET : `nothing needs the ${role ?? 'agent'} now`;
  for (const engine of [...lastEngine, ...others]) {
    // An unfinished brief comes first, and the budget has already paid for it.
    const isUnfinished = isEngineOf(last, engine) && !last?.isAccepted;
    const halt = await advance(pass, engine, admitting(mayStart || isUnfinished), isUnfinished);
    if (halt?.kind === 'turn') return handOut(clone, engine, halt.brief, isUnfinished ? last : null);
    if (isUnfinished) await clone.records.turn.delete();
    if (!loop.agenda.isSingle) continue;
    if (halt?.kind === 'end') return halt;
    if (halt?.kind === 'wait') reason = halt.reason;
    if (halt?.kind === 'held' && isOverBudget && !onlyFinish) {
      return { kind: 'error', exitCode: EXIT.workLeft, message: `stopped: ${OVER_BUDGET}`, mayClear: false };
    }
  }
  return { kind: 'wait', reason };
}

/** Null when a call failed for this engine alone, which must not hold up the others. */
async function advance(
  pass: Pass,
  engine: Engine,
  admit: Admit,
  isUnfinished: boolean,
): Promise<Halt | null> {
  const { agenda } = pass.loop;
  try {
    const halt = await engine.advance(admit);
    agenda.note(engine, halt);
    return halt;
  } catch (error) {
    agenda.note(engine, null);
    if (agenda.isSingle || isUnfinished || !mayClear(error)) throw error;
    pass.failures.add(error);
    return null;
  }
}

async function handOut(
  clone: Clone,
  engine: Engine,
  brief: Brief,
  unfinished: HandedTurn | null,
): Promise<Stop> {
  const isAgain = unfinished?.brief.id === brief.id;
  const handedAt = isAgain ? unfinished.handedAt : clone.clock.now();
  if (!isAgain) await recordSpend(clone.store, brief.id, handedAt, UNKNOWN_SPEND);
  await clone.records.turn.write({ engineKey: [...engine.key], brief, handedAt, isAccepted: false });
  return { kind: 'turn' };
}
