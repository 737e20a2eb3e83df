// What happens to a machine in a night: it sleeps, loses its network, and its agent has a price.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TurnHandler, World } from '../support/world.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
/** Has the shape of a GitHub token, and is none. */
export const SECRET = `ghp_${'aB3dE6'.repeat(6)}`;

/**
 * Gives the world's commands a wall clock that can jump, as it does when a laptop wakes: timers do not
 * notice. Returns the function that moves it, together with the forge's.
 */
export function withJumpingClock(world: World): (ms: number) => void {
  const offsetFile = join(world.root, 'clock-offset');
  const preload = join(world.root, 'clock.cjs');
  let offset = 0;
  writeFileSync(offsetFile, '0');
  writeFileSync(
    preload,
    `const { now } = Date;
     Date.now = () => now() + Number(require('node:fs').readFileSync(${JSON.stringify(offsetFile)}, 'utf8'));`,
  );
  world.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  return (ms) => {
    offset += ms;
    writeFileSync(`${offsetFile}.new`, String(offset));
    renameSync(`${offsetFile}.new`, offsetFile);
    world.standIn.clock.advance(ms);
  };
}

/** The forge drops every connection until the returned function is called. */
export function goOffline(world: World): () => void {
  return world.standIn.fault({ drop: true, times: Infinity });
}

/** Puts a stand-in for Claude Code on PATH, which reports this price for each turn. Returns its flags. */
export function addPricedAgent(
  world: World,
  price: { dollars: number; tokens: number; isSubscription?: boolean; error?: string },
  handler: TurnHandler,
): string[] {
  const relay = world.agent((turn) => {
    const system = { type: 'system', apiKeySource: price.isSubscription ? 'none' : 'ANTHROPIC_API_KEY' };
    const failure = price.error && { is_error: true, result: price.error };
    const result = {
      type: 'result',
      total_cost_usd: price.dollars,
      usage: { output_tokens: price.tokens },
      ...failure,
    };
    turn.print(`${JSON.stringify(system)}\n${JSON.stringify(result)}\n`);
    return handler(turn);
  });
  world.addProgram('claude', `if [ -z "$AGENT_LOOP_BRIEF" ]; then echo 9.9.9; else exec ${relay}; fi`);
  return ['--agent', 'claude-code'];
}

/** An agent's turn that says this and exits with 1. */
export function failWith(words: string): TurnHandler {
  return (turn) => {
    turn.print(`${words}\n`, 'stderr');
    turn.exit(1);
  };
}

/** An `--agent-command` that never ends, and whose child ignores SIGTERM. `~/children` lists their ids. */
export const STUBBORN_AGENT = `(trap '' TERM; exec sleep 600) & echo $! >> ~/children; wait`;

/** An hour of the day in UTC, for `--until`. */
export function clockTimeIn(ms: number): string {
  return new Date(Date.now() + ms).toISOString().slice(11, 16);
}

/** A process that has ended, but that nobody has waited for, is not running. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** An agent's turn that never ends. */
export function hang(): Promise<never> {
  return new Promise(() => {});
}
