import type { Brief } from '../model/brief.ts';
import { roleName } from '../model/roles.ts';
import type { Spend } from '../ports/agents.ts';
import type { Ports } from '../ports/ports.ts';
import { readResult, type TaskResult } from '../tasks/results.ts';
import { createAdvance } from './advance.ts';
import { refuseLeaks } from './leaks.ts';
import type { Admit, Halt, Loop } from './loop.ts';
import { type OpenTurn, type State, storedState } from './state.ts';
import { type LoggedTurn, logTurn } from './turn-log.ts';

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
  const { load, save } = storedState(loop, ports.store);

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
    advance: createAdvance(loop, ports),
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
