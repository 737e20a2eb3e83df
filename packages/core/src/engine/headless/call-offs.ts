import type { Brief } from '../../model/brief.ts';
import { OutsideCallError } from '../../model/errors.ts';
import type { Agenda } from '../agenda.ts';
import type { Engine } from '../engine.ts';
import type { TurnPorts } from './take-turn.ts';

/** Between two looks at a running turn: where nothing tells of changes, and in case a change was missed. */
const BLIND_GAP_MS = 3000;
const SAFETY_GAP_MS = 60_000;

/** Ends the running turns that their loops no longer want. */
export class CallOffs {
  private readonly turns = new Map<Engine, { brief: Brief; lookAt: number }>();

  constructor(
    private readonly agenda: Agenda,
    private readonly ports: TurnPorts,
  ) {}

  async during<Value>(engine: Engine, brief: Brief, turn: () => Promise<Value>): Promise<Value> {
    this.turns.set(engine, { brief, lookAt: this.nextLook() });
    try {
      return await turn();
    } finally {
      this.turns.delete(engine);
    }
  }

  async look(): Promise<void> {
    const { agents, clock, reporter } = this.ports;
    for (const [engine, turn] of [...this.turns]) {
      if (!this.agenda.takeChange?.(engine) && clock.now() < turn.lookAt) continue;
      turn.lookAt = this.nextLook();
      const reason = await engine.reasonToCallOff().catch((error) => {
        if (!(error instanceof OutsideCallError)) throw error;
        turn.lookAt = clock.now() + BLIND_GAP_MS;
        return null;
      });
      // The turn may have ended while we read.
      if (reason === null || this.turns.get(engine) !== turn) continue;
      const { role, title, pr, issue } = turn.brief;
      const message = `${role}: ${title} is interrupted, because ${reason}`;
      reporter.report({ level: 'info', event: 'called-off', number: pr ?? issue, message });
      agents.interrupt?.(turn.brief);
      // An agent that had not started yet is ended at the next look.
      turn.lookAt = clock.now() + BLIND_GAP_MS;
    }
  }

  private nextLook(): number {
    return this.ports.clock.now() + (this.agenda.takeChange ? SAFETY_GAP_MS : BLIND_GAP_MS);
  }
}
