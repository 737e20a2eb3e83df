import type { Brief } from '../model/brief.ts';
import { roleName } from '../model/roles.ts';
import type { Spend } from '../ports/agents.ts';
import type { Ports } from '../ports/ports.ts';
import { hashText } from '../rules/protocol/marker.ts';
import { readResult, type TaskResult } from '../tasks/results.ts';
import { perform } from './effects.ts';
import { isRefusal } from './headless/failures.ts';
import { type Kept, keptAfter, staysOnMachine } from './kept-snapshot.ts';
import { refuseLeaks } from './leaks.ts';
import type { Act, End, Handout, Loop, Wait, Work } from './loop.ts';
import { type OpenTurn, type State, stateFormat } from './state.ts';
import { type LoggedTurn, logTurn } from './turn-log.ts';
import { isHopeless, neverShown, patientUntil, type Unseen } from './unseen-writes.ts';

/** Far more than any loop needs between two turns. */
const MAX_STEPS = 200;
const STALE_READ_PAUSE_MS = 1000;
const SLOW_READ_MS = 10_000;

/** Where `advance` stopped. `held` means that the driver did not admit the work. */
export type Halt<Ending = unknown> = Handout | Wait | End<Ending> | { kind: 'held'; work: Work };

export type Admit = (work: Work) => boolean | Promise<boolean>;

export type Submission = { kind: 'accepted' } | { kind: 'stale' } | { kind: 'refused'; problem: string };

/** One loop joined to its ports. Every driver works through this and nothing else. */
export interface Engine<Ending = unknown> {
  readonly key: Loop['key'];
  /** Does the loop's bookkeeping until it needs an agent, has to wait, or ends. */
  advance(admit?: Admit): Promise<Halt<Ending>>;
  /** Takes a result for the open turn. A refused one leaves the turn open. */
  submit(briefId: string, result: unknown, spend: Spend): Promise<Submission>;
  /** Ends a launch that gave no usable result: the first gets a retry that says why, the second blocks. */
  fail(problem: string, spend: Spend): Promise<void>;
  /** Ends a launch that was cut short through no fault of the agent. The turn is handed out again. */
  abandon(spend: Spend, counts: boolean): Promise<void>;
  /** Notes that an agent is about to be paid for, so that a restart asks what became of it. */
  markLaunched(at: number, agent?: string): Promise<void>;
  /** Reads, and changes nothing, so it can be asked while an agent runs. */
  reasonToCallOff(): Promise<string | null>;
  openTurn(): Promise<OpenTurn | null>;
}

export function createEngine<Snapshot, Journal, Ending, Needs extends Ports>(
  loop: Loop<Snapshot, Journal, Ending, Needs>,
  ports: Needs,
): Engine<Ending> {
  const blank: State<Journal> = { journal: loop.blank, turn: null, refusal: null };

  async function load(): Promise<State<Journal>> {
    return (await ports.store.read(loop.key, stateFormat(loop.format))) ?? blank;
  }

  async function save(before: State<Journal>, after: State<Journal>): Promise<State<Journal>> {
    if (isSame(before, after)) return after;
    if (isSame(after, blank)) await ports.store.delete(loop.key);
    else await ports.store.write(loop.key, stateFormat(loop.format), after);
    return after;
  }

  function charged(journal: Journal, spend: Spend, counts: boolean, wasCutShort = false): Journal {
    return loop.charge?.(journal, { spend, counts, wasCutShort }) ?? journal;
  }

  async function log({ turn }: State<Journal>, spend: Spend, ending: LoggedTurn['ending']): Promise<void> {
    if (turn === null) return;
    const times = { startedAt: turn.launchedAt ?? turn.openedAt, endedAt: ports.clock.now() };
    await logTurn(ports.store, {
      loop: [...loop.key],
      brief: turn.brief,
      agent: turn.agent,
      ...times,
      spend,
      ending,
    });
  }

  /** What was read before the machine slept says nothing about the time when it woke. */
  async function readAwake(journal: Journal): Promise<Snapshot> {
    const { clock } = ports;
    const startedAt = clock.now();
    const snapshot = await loop.read(ports, journal);
    const hasSlept = clock.now() - startedAt > SLOW_READ_MS && clock.gaps().some(({ to }) => to > startedAt);
    return hasSlept ? readAwake(journal) : snapshot;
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
      const wish = JSON.stringify([step.effects, state.journal]);
      const now = ports.clock.now();
      const unseen = state.unseen && state.unseen.act === hashText(wish) ? state.unseen : undefined;
      if (done.has(wish) || (unseen && now < patientUntil(unseen))) {
        await save(state, { ...state, unseen: unseen ?? { act: hashText(wish), tries: 1, at: now } });
        break;
      }
      if (step.effects.length > 0) done.add(wish);

      const journal = await carryOut(step, unseen).catch((error) => afterRefusal(state.journal, error));
      const tried =
        unseen && !isHopeless(unseen) ? { ...unseen, tries: unseen.tries + 1, at: now } : undefined;
      state = await save(state, { ...state, journal, turn: null, unseen: unseen ? tried : state.unseen });
      if (loop.stillServes?.(read.snapshot, state.journal)) kept = keptAfter(step, read, ports.clock.now());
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

  async function accept(
    state: State<Journal>,
    brief: Brief,
    result: TaskResult,
    spend: Spend,
  ): Promise<Submission> {
    const acceptance = loop.accept(charged(state.journal, spend, true), brief, result);
    if ('problem' in acceptance) return { kind: 'refused', problem: acceptance.problem };
    await save(state, { journal: acceptance.journal, turn: null, refusal: null });
    return { kind: 'accepted' };
  }

  async function submit(briefId: string, value: unknown, spend: Spend): Promise<Submission> {
    const state = await load();
    if (state.turn?.brief.id !== briefId) return { kind: 'stale' };
    const { brief } = state.turn;
    const result = readResult(brief, value);
    if ('problem' in result) return { kind: 'refused', problem: result.problem };
    const leak = await refuseLeaks(result, brief, ports.leakScanner);
    if (leak) return { kind: 'refused', problem: leak };
    const submission = await accept(state, brief, result, spend);
    if (submission.kind === 'accepted') await log(state, spend, { kind: 'result', result: result.result });
    return submission;
  }

  async function fail(problem: string, spend: Spend): Promise<void> {
    const state = await load();
    if (!state.turn) return;
    const { brief } = state.turn;
    await log(state, spend, { kind: 'failed', problem });
    if (brief.retry === undefined) {
      const refusal = { briefId: brief.id, problem };
      await save(state, { journal: charged(state.journal, spend, true), turn: null, refusal });
      return;
    }
    // The reason is posted, and a crash's last words can hold anything.
    const isSafe = (await ports.leakScanner.scan(problem)).length === 0;
    const reason = `the ${roleName(brief.role)} gave no usable result in two tries${isSafe ? `: ${problem}` : ''}`;
    await accept(state, brief, { task: brief.task, result: { outcome: 'blocked', reason } }, spend);
  }

  return {
    key: loop.key,
    advance,
    submit,
    fail,
    async abandon(spend, counts) {
      const state = await load();
      await save(state, { ...state, journal: charged(state.journal, spend, counts, true), turn: null });
      await log(state, spend, { kind: counts ? 'interrupted' : 'turned-away' });
    },
    async markLaunched(at, agent) {
      const state = await load();
      await save(state, { ...state, turn: state.turn && { ...state.turn, launchedAt: at, agent } });
    },
    async reasonToCallOff() {
      if (!loop.reasonToCallOff) return null;
      const { journal } = await load();
      return loop.reasonToCallOff(await loop.read(ports, journal), journal);
    },
    openTurn: async () => (await load()).turn,
  };
}

/** A retry has an id of its own, so that the refused result can never be taken for its answer. */
function withRefusal(brief: Brief, refusal: State<unknown>['refusal']): Brief {
  return refusal?.briefId === brief.id
    ? { ...brief, id: `${brief.id}-retry`, retry: refusal.problem }
    : brief;
}

function isSame(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}
