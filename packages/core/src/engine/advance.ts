// A loop's bookkeeping: read, decide, act and store, until it needs an agent, has to wait, or ends.
import type { Brief } from '../model/brief.ts';
import type { Ports } from '../ports/ports.ts';
import { hashText } from '../rules/protocol/marker.ts';
import { perform } from './effects.ts';
import { isRefusal } from './headless/failures.ts';
import { type Kept, keptAfter, staysOnMachine } from './kept-snapshot.ts';
import type { Act, Admit, Halt, Loop, Work } from './loop.ts';
import { type State, storedState } from './state.ts';
import { isHopeless, neverShown, patientUntil, type Unseen } from './unseen-writes.ts';

/** Far more than any loop needs between two turns. */
const MAX_STEPS = 200;
const STALE_READ_PAUSE_MS = 1000;
const SLOW_READ_MS = 10_000;

export function createAdvance<Snapshot, Journal, Ending, Needs extends Ports>(
  loop: Loop<Snapshot, Journal, Ending, Needs>,
  ports: Needs,
): (admit?: Admit) => Promise<Halt<Ending>> {
  const { load, save } = storedState(loop, ports.store);

  /** What was read before the machine slept says nothing about the time when it woke. */
  function hasSleptSince(time: number): boolean {
    const { clock } = ports;
    return clock.now() - time > SLOW_READ_MS && clock.gaps().some(({ to }) => to > time);
  }

  async function readAwake(journal: Journal): Promise<Snapshot> {
    const startedAt = ports.clock.now();
    const snapshot = await loop.read(ports, journal);
    return hasSleptSince(startedAt) ? readAwake(journal) : snapshot;
  }

  async function ifItServes(kept: Kept<Snapshot> | null, journal: Journal): Promise<Kept<Snapshot> | null> {
    if (kept === null) return null;
    const completing = kept.isAged ? undefined : loop.complete?.(ports, kept.snapshot, journal);
    const snapshot = (await completing) ?? kept.snapshot;
    return loop.stillServes?.(snapshot, journal) && !hasSleptSince(kept.at) ? { ...kept, snapshot } : null;
  }

  async function advance(admit: Admit = () => true): Promise<Halt<Ending>> {
    let state = await load();
    const done = new Set<string>();
    let kept: Kept<Snapshot> | null = null;
    for (let count = 0; count < MAX_STEPS; count++) {
      const read: Kept<Snapshot> = kept ?? {
        snapshot: await readAwake(state.journal),
        at: ports.clock.now(),
        isAged: false,
      };
      const step = loop.decide(read.snapshot, state.journal, ports.clock.now());
      kept = null;
      if (read.isAged && !staysOnMachine(step)) continue;
      if (step.kind === 'turn') {
        const work: Work = { role: step.brief.role, stage: 'start' };
        if (!(await admit(work))) return { kind: 'held', work };
        const brief = withRefusal(step.brief, state.refusal);
        const openedAt = state.turn?.brief.id === brief.id ? state.turn.openedAt : ports.clock.now();
        await save(state, { ...state, turn: { brief, openedAt, launchedAt: null }, unseen: undefined });
        return { kind: 'turn', brief };
      }
      if (step.kind !== 'act') {
        await save(state, { ...state, turn: null, unseen: undefined });
        return step;
      }
      if (step.work && !(await admit(step.work))) return { kind: 'held', work: step.work };

      // The same wish twice means that the read does not show our write yet. Acting again could repeat it.
      const wish = step.effects.length > 0 ? JSON.stringify([step.effects, state.journal]) : '';
      const now = ports.clock.now();
      const unseen = state.unseen && state.unseen.act === hashText(wish) ? state.unseen : undefined;
      if (done.has(wish) || (unseen && now < patientUntil(unseen))) {
        await save(state, { ...state, unseen: unseen ?? { act: hashText(wish), tries: 1, at: now } });
        break;
      }
      if (wish !== '') done.add(wish);

      const journal = await carryOut(step, unseen).catch((error) => afterRefusal(state.journal, error));
      const tried =
        unseen && !isHopeless(unseen) ? { ...unseen, tries: unseen.tries + 1, at: now } : undefined;
      state = await save(state, { ...state, journal, turn: null, unseen: unseen ? tried : state.unseen });
      kept = await ifItServes(keptAfter(step, read, ports.clock.now()), state.journal);
    }
    const until = ports.clock.now() + STALE_READ_PAUSE_MS;
    return { kind: 'wait', reason: 'the last write does not show yet', until, isBusy: true };
  }

  async function carryOut(step: Act<Journal>, unseen: Unseen | undefined): Promise<Journal> {
    if (unseen && isHopeless(unseen)) throw neverShown(`a write (${step.effects[0]?.type})`);
    let outcome: unknown;
    for (const effect of step.effects) outcome = await perform(effect, ports);
    return step.record(outcome);
  }

  async function afterRefusal(journal: Journal, error: unknown): Promise<Journal> {
    if (!loop.refused || !isRefusal(error)) throw error;
    // The problem is posted, and git's words can hold anything.
    if ((await ports.leakScanner.scan(error.message)).length === 0)
      return loop.refused(journal, error.message);
    ports.reporter.report({ level: 'warning', event: 'refused', message: error.message });
    return loop.refused(
      journal,
      "a step was refused in words that cannot be posted: see the runner's output",
    );
  }

  return advance;
}

/** A retry has an id of its own, so that the refused result can never be taken for its answer. */
function withRefusal(brief: Brief, refusal: State<unknown>['refusal']): Brief {
  return refusal?.briefId === brief.id
    ? { ...brief, id: `${brief.id}-retry`, retry: refusal.problem }
    : brief;
}
