import { randomUUID } from 'node:crypto';
import { AgentLoopError, type Role, UsageError } from '@agent-loop/core/internal';
import { readRole } from '../../setup/markers.ts';
import type { Clone } from './clone.ts';
import { hostOf } from './host.ts';
import { type Dismissal, dismiss, isDismissal, joinLoop, STOPPED, sessionOf } from './ownership.ts';
import type { SavedLoop } from './records.ts';
import { createScreen, type Screen } from './screen.ts';
import { startRole } from './start.ts';
import { patienceFor, type Watch, watchWorker } from './watch.ts';

/** Under two minutes, the shortest shell timeout among the tools that we know of. */
const DEFAULT_WAIT_SECONDS = 100;

export interface NextRequest {
  only?: number[];
  role?: Role;
  repo?: string;
  milestone?: string;
  skip?: number[];
  start?: boolean;
  model?: string;
  effort?: string;
  session?: string;
  wait?: boolean;
  /** Both in milliseconds. */
  max?: number;
  interval?: number;
  json?: boolean;
}

/** Prints the clone's next brief, or why there is none. */
export async function showNext(clone: Clone, request: NextRequest): Promise<void> {
  const saved = await findLoop(clone, request);
  if (isDismissal(saved)) return dismiss(clone, saved, request);
  const caller = randomUUID();
  await clone.records.caller.write(caller);

  const waitMs = (hostOf(clone)?.waitSeconds ?? DEFAULT_WAIT_SECONDS) * 1000;
  const timeoutMs = request.max ?? (request.wait ? waitMs : patienceFor(saved));
  const mode = request.wait ? 'follow' : 'once';
  const screen = createScreen(clone, saved, request);
  await show(clone, screen, { saved, caller, mode, timeoutMs, intervalMs: request.interval });
}

/** Continues the clone's loop, unless the request asks for another. */
async function findLoop(clone: Clone, request: NextRequest): Promise<SavedLoop | Dismissal> {
  const { only, milestone, skip, repo } = request;
  const earlier = await clone.records.loop.read();
  const marker = await readRole(clone.cwd);
  const current = earlier?.marker === marker ? earlier : null;
  const role = request.role ?? current?.role ?? marker;
  const options = { repo, scope: { only, milestone, skip } };

  if (earlier && !request.start) {
    const session = sessionOf(clone, request);
    if (earlier.isStopped && session === earlier.session) return STOPPED;
    const joined = await joinLoop(clone, earlier, session);
    const isSameWork =
      [only, milestone, skip, repo].every((given) => given === undefined) ||
      JSON.stringify({ role, ...options }) === JSON.stringify(earlier.options);
    const isSameRole = (request.role ?? earlier.role) === earlier.role;
    if (isDismissal(joined) || (current && !current.isStopped && isSameWork && isSameRole)) return joined;
  }
  if (role === null) {
    throw new UsageError(
      'this clone has no role and no open loop: run `agent-loop setup ROLE`, or pass --role',
    );
  }
  return startRole(clone, { role, ...options }, request);
}

async function show(clone: Clone, screen: Screen, watch: Watch): Promise<void> {
  const { records } = clone;
  const stop = await watchWorker(clone, screen, watch);
  if (isDismissal(stop)) return dismiss(clone, stop, screen);
  if (stop.kind === 'wait') return screen.wait(stop.reason);
  if (stop.kind === 'end') {
    screen.end(stop);
    // A clone without a role has nothing else to go on to, so its report can be asked for again.
    if ((watch.saved.marker ?? watch.saved.role) !== null)
      await records.loop.write({ ...watch.saved, isStopped: true });
    return;
  }
  const turn = stop.kind === 'turn' ? await records.turn.read() : null;
  if (turn && !turn.isAccepted) return screen.brief(turn.brief);
  // Each is shown once. The next command tries again.
  await records.status.delete();
  if (stop.kind === 'turn') return show(clone, screen, watch);
  if (stop.mayClear) screen.sayNext();
  throw new AgentLoopError(stop.message, stop.exitCode);
}
