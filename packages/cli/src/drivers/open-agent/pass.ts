import {
  type Admit,
  type Brief,
  type Engine,
  EXIT,
  type Halt,
  isDailyBudgetUsedUp,
  mayClear,
  type OutsideCallError,
  type Role,
  recordSpend,
  roleName,
  UNKNOWN_SPEND,
} from '@agent-loop/core/internal';
import type { Clone } from './clone.ts';
import type { OpenLoop } from './open-loop.ts';
import type { HandedTurn, Stop } from './records.ts';

const OVER_BUDGET =
  'daily-budget is used up on this machine, so no turn starts until the last 24 hours are under it';
/** For something that will be due in moments, such as a write that does not show yet. */
const BUSY = { pauseMs: 250, maxPauses: 24 };

export interface Pass {
  clone: Clone;
  loop: OpenLoop;
  role: Role | null;
  /** Delivers the result that was just accepted, and starts nothing. */
  onlyFinish: boolean;
}

/** The engine that handed out this turn. */
export function findEngine(loop: OpenLoop, due: Engine[], turn: HandedTurn): Engine | null {
  const key = JSON.stringify(turn.engineKey);
  return due.find((engine) => JSON.stringify(engine.key) === key) ?? loop.find?.(turn.engineKey) ?? null;
}

/** Does the bookkeeping of every engine that is due, until one has a turn for this agent. */
export async function makePass(pass: Pass): Promise<Stop> {
  const { clone, loop, role, onlyFinish } = pass;
  const { agenda } = loop;
  const last = await clone.records.turn.read();
  const isOverBudget = await isDailyBudgetUsedUp(clone.store, loop.config.dailyBudget, clone.clock.now());
  const admitting =
    (mayStart: boolean): Admit =>
    (work) =>
      !clone.signal.aborted && (role === null || work.role === role) && (work.stage === 'finish' || mayStart);
  const admit = admitting(!onlyFinish && !isOverBudget);

  let due = await agenda.due(admit);
  // An unfinished brief comes first, and the budget has already paid for it.
  const lastEngine = last && findEngine(loop, due, last);
  if (last && lastEngine && !last.isAccepted) {
    const halt = await advance(pass, lastEngine, admitting(true));
    if (halt.kind === 'turn') return handOut(clone, lastEngine, halt.brief, last);
    await clone.records.turn.delete();
  }
  if (agenda.isSingle && due[0]) return advanceSingle(pass, due[0], admit, isOverBudget);

  // One look does not list all: a passed baseline leads to a pick, and a backlog comes in parts.
  const seen = new Set<string>();
  let failure: OutsideCallError | undefined;
  for (let pauses = 0; !clone.signal.aborted; due = await agenda.due(admit)) {
    const seenBefore = seen.size;
    for (const engine of onlyFinish ? [lastEngine ?? []].flat() : due) {
      seen.add(JSON.stringify(engine.key));
      try {
        const halt = await advance(pass, engine, admit);
        if (halt.kind === 'turn') return await handOut(clone, engine, halt.brief, null);
      } catch (error) {
        // A call that failed for this engine alone must not hold up the others.
        if (!mayClear(error)) throw error;
        failure = error;
      }
    }
    if (seen.size > seenBefore && !onlyFinish) continue;
    if (failure || !agenda.isBusy() || pauses++ >= BUSY.maxPauses) break;
    await clone.clock.sleep(BUSY.pauseMs);
  }
  if (failure) throw failure;
  const text = await loop.ending?.();
  if (text) return { kind: 'end', exitCode: EXIT.done, text, ending: null };
  return { kind: 'wait', reason: isOverBudget ? OVER_BUDGET : `nothing needs the ${roleName(role)} now` };
}

async function advanceSingle(pass: Pass, engine: Engine, admit: Admit, isOverBudget: boolean): Promise<Stop> {
  const halt = await advance(pass, engine, admit);
  if (halt.kind === 'turn') return handOut(pass.clone, engine, halt.brief, null);
  if (halt.kind === 'end') return halt;
  if (halt.kind === 'wait') return { kind: 'wait', reason: halt.reason };
  return isOverBudget && !pass.onlyFinish
    ? { kind: 'error', exitCode: EXIT.workLeft, message: `stopped: ${OVER_BUDGET}`, mayClear: false }
    : { kind: 'wait', reason: 'the next step is for `agent-loop next`' };
}

async function advance({ loop: { agenda } }: Pass, engine: Engine, admit: Admit): Promise<Halt> {
  let halt: Halt | null = null;
  try {
    halt = await engine.advance(admit);
    return halt;
  } finally {
    agenda.note(engine, halt);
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
