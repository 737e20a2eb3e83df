import { OutsideCallError } from '../../model/errors.ts';
import type { Pull } from '../../model/snapshot.ts';
import type { Clock, LeakScanner, Reporter } from '../../ports/machine.ts';
import { type Heads, openHeads, type StatusForge, type StatusSettings } from './heads.ts';
import { type GateRun, type GateVerdict, verdictOf } from './verdict.ts';

/** The runner's clone. */
export interface GateMachine {
  /** Checks the head out, installs if need be, and runs the gate with no forge credential. */
  start(pull: Pick<Pull, 'number' | 'head'>): { done: Promise<GateRun>; stop(): void };
}

export interface LocalCiPorts {
  forge: StatusForge;
  machine: GateMachine;
  clock: Pick<Clock, 'sleep'>;
  leakScanner: LeakScanner;
  reporter: Reporter;
  isStopped(): boolean;
}

export interface LocalCiSettings extends StatusSettings {
  /** How often to look for a newer head during a run. Null lets every run finish. */
  headCheckMs: number | null;
}

/** Runs the gate on each pending head, one at a time. Resolves to the number of results that it posted. */
export type LocalCiPass = (trustedAuthors: string[]) => Promise<number>;

export function createLocalCi(ports: LocalCiPorts, settings: LocalCiSettings): LocalCiPass {
  /** So that a result that could not be posted is not worked out again. */
  const unsent = new Map<string, GateVerdict>();

  return async (trustedAuthors) => {
    const heads = openHeads(ports.forge, settings, trustedAuthors);
    let posted = 0;
    async function post({ number, head }: Pull, verdict: GateVerdict): Promise<void> {
      unsent.set(head, verdict);
      await heads.settle(head, verdict);
      unsent.delete(head);
      posted++;
      const message = `#${number} ${head.slice(0, 7)} ${verdict.state}: ${verdict.description}`;
      ports.reporter.report({ level: 'signal', event: 'gate-result', number, message });
    }

    let waiting: Pull[] = [];
    let urgent: number | undefined;
    while (!ports.isStopped()) {
      const pulls = await heads.look();
      for (const pull of waiting) {
        const fate = heads.isPending(pull.head) ? fateOf(pull, pulls) : 'current';
        if (typeof fate === 'object') await post(pull, superseded(fate, 'not run'));
      }
      waiting = pulls.filter(({ head }) => heads.isPending(head));
      const pull = waiting.find(({ number }) => number === urgent) ?? waiting[0];
      if (!pull) break;
      const verdict = unsent.get(pull.head) ?? (await runHead(pull, heads, ports, settings));
      await (verdict ? post(pull, verdict) : heads.settle(pull.head));
      urgent = verdict?.state === 'error' ? pull.number : undefined;
    }
    return posted;
  };
}

/** The pull request with its new head, when the old one is no longer any pull request's. */
type Fate = 'current' | 'closed' | Pull;

function fateOf({ number, head }: Pull, pulls: Pull[]): Fate {
  if (pulls.some((pull) => pull.head === head)) return 'current';
  return pulls.find((pull) => pull.number === number) ?? 'closed';
}

function superseded(by: Pull, what: string): GateVerdict {
  return { state: 'error', description: `superseded by ${by.head.slice(0, 7)}: ${what}` };
}

async function runHead(
  pull: Pull,
  heads: Heads,
  ports: LocalCiPorts,
  { headCheckMs }: LocalCiSettings,
): Promise<GateVerdict | null> {
  const warn = (event: string, message: string): void =>
    ports.reporter.report({ level: 'warning', event, number: pull.number, message });
  async function look(): Promise<Fate> {
    try {
      return fateOf(pull, await heads.look());
    } catch (error) {
      if (!(error instanceof OutsideCallError)) throw error;
      warn('look-failed', `could not look for a newer head, so the gate goes on: ${error.message}`);
      return 'current';
    }
  }

  const running = ports.machine.start(pull);
  const ended = running.done.then(
    () => true,
    () => true,
  );
  let fate: Fate = 'current';
  while (headCheckMs !== null && fate === 'current') {
    if ((await Promise.race([ended, ports.clock.sleep(headCheckMs)])) || ports.isStopped()) break;
    fate = await look();
  }
  if (fate !== 'current') running.stop();

  const run = await running.done;
  if (fate === 'closed') return null;
  if (run.kind === 'stopped') return fate === 'current' ? null : superseded(fate, 'stopped');
  if (run.kind === 'moved') {
    warn('head-moved', `is no longer at ${pull.head.slice(0, 7)}, so that head is skipped`);
    return null;
  }
  const leaks = await ports.leakScanner.scan(run.kind === 'ran' ? run.lastLine : run.problem);
  return verdictOf(run, leaks.length === 0);
}
