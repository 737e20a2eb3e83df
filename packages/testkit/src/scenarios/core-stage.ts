// The commands as calls of core's functions over the in-memory forge: no process, git or HTTP.
import { parseArgs } from 'node:util';
import {
  assess,
  computePollSignals,
  computeWatchSignals,
  configOf,
  DEFAULT_STALE_AFTER_MS,
  decideSession,
  explain,
  type Forge,
  formatClaim,
  formatPollSignals,
  formatWatchSignals,
  holderOf,
  NO_SESSION,
  OutsideCallError,
  type PollCursor,
  type PullSnapshot,
  parseSavedSnapshot,
  pickNext,
  readConfig,
  type SessionRecord,
  type SignalContext,
  sessionLine,
  type WatchCursor,
  type WatchingRole,
  withBase,
} from '@agent-loop/core/internal';
import { VirtualClock } from '../memory/clock.ts';
import { MemoryRepo } from '../memory/repo.ts';
import type { Stage } from './stage.ts';
import { known } from './world.ts';

export const FIRST_FILES = { 'AGENTS.md': '## Agent loop\n' };

const TEXT_FLAGS =
  `pr skip local-ci local-ci-window reviewer stale-after check-claim needs-operator-label milestone
  clone in-progress-label blocked-label start beat release from`.split(/\s+/);
const OPTIONS = Object.fromEntries([
  ...TEXT_FLAGS.map((name) => [name, { type: 'string' }]),
  ...['json', 'require-qa', 'require-gate'].map((name) => [name, { type: 'boolean' }]),
]);

interface Call {
  forge: Forge;
  context: SignalContext;
  flag(name: string): string | undefined;
  positionals: string[];
  /** What earlier commands stored. */
  stored: {
    polls: Map<number, PollCursor>;
    watches: Map<string, WatchCursor>;
    session: SessionRecord;
  };
  warn(line: string): void;
  readFile(path: string): string;
}

/** `readFile` reads a saved snapshot that lies beside the scenarios. */
export function coreStage(readFile: (path: string) => string): Stage {
  const clock = new VirtualClock();
  const repo = new MemoryRepo(clock, { files: FIRST_FILES });
  const forge = repo.forge();
  const stored = { polls: new Map(), watches: new Map(), session: NO_SESSION };
  const shows = Object.assign(repo.state.shows, { block: true });
  const file: Forge['file'] = async (path) => {
    if (!shows.block) throw new OutsideCallError('the forge refused', 'refused');
    return forge.file(path);
  };

  return {
    repo: repo.state.repository.name,
    people: repo,
    clock,
    conflict: (number) => repo.conflict(number),
    hide(what) {
      if (what === 'everything' || what === 'credentials') throw new Error('this needs the tag (process)');
      shows[what] = false;
      return () => Object.assign(shows, { [what]: true });
    },
    async run([name = '', ...args]) {
      const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
      const flags = new Map(Object.entries(values).map(([key, value]) => [key, String(value)]));
      const context = { reading: await readConfig({ file }), now: clock.now() };
      const warnings: string[] = [];
      const call = { forge, context, positionals, stored, readFile };
      const command = known(COMMANDS[name], `the tag (process) for ${name}`);
      const line = await command({
        ...call,
        flag: (key) => flags.get(key),
        warn: (text) => warnings.push(text),
      });
      return { stdout: `${line}\n`, stderr: warnings.join('\n'), exitCode: 0 };
    },
  };
}

const numbersIn = (text = ''): number[] => text.match(/\d+/g)?.map(Number) ?? [];
const milliseconds = (seconds?: string): number | undefined => (seconds ? Number(seconds) * 1000 : undefined);

async function snapshotOf({ forge }: Call, number: unknown): Promise<PullSnapshot> {
  return known((await forge.snapshot(Number(number))) ?? undefined, `#${number}`);
}

async function snapshotWithBase(call: Call): Promise<PullSnapshot> {
  const { reading } = call.context;
  const snapshot = await snapshotOf(call, call.positionals[0]);
  return 'config' in reading ? withBase(call.forge, snapshot, reading.config) : snapshot;
}

async function watch(call: Call, role: WatchingRole): Promise<string> {
  const { forge, context, flag, stored } = call;
  const reviewer = flag('reviewer');
  const staleAfterMs = milliseconds(flag('stale-after')) ?? DEFAULT_STALE_AFTER_MS;
  if (reviewer !== undefined && flag('check-claim')) {
    const snapshot = await snapshotOf(call, flag('check-claim'));
    const holder = holderOf(snapshot, configOf(context.reading), context.now, staleAfterMs);
    return formatClaim(holder, reviewer);
  }
  const snapshots = await Promise.all(
    (await forge.openPulls()).map(({ number }) => snapshotOf(call, number)),
  );
  const key = `${role} ${reviewer}`;
  const { signals, cursor } = computeWatchSignals(role, snapshots, stored.watches.get(key) ?? null, context, {
    reviewer,
    staleAfterMs,
    skip: numbersIn(flag('skip')),
    needsOperatorLabel: flag('needs-operator-label'),
  });
  stored.watches.set(key, cursor);
  return formatWatchSignals(signals, context.now);
}

const COMMANDS: Record<string, (call: Call) => Promise<string>> = {
  async explain(call) {
    const from = call.flag('from');
    const saved = from
      ? parseSavedSnapshot(call.readFile(from), from)
      : { ...call.context, snapshot: await snapshotWithBase(call) };
    return JSON.stringify(explain(saved, assess(saved.snapshot, saved.reading, saved.now)));
  },
  async 'pr-poll'(call) {
    const { context, flag, stored } = call;
    const snapshot = await snapshotOf(call, flag('pr'));
    const { number } = snapshot.pull;
    const { signals, cursor } = computePollSignals(snapshot, stored.polls.get(number) ?? null, context, {
      requireQa: Boolean(flag('require-qa')),
      requireGate: Boolean(flag('require-gate')),
      localCi: flag('local-ci'),
      localCiWindowMs: milliseconds(flag('local-ci-window')),
    });
    stored.polls.set(number, cursor);
    return formatPollSignals(signals, context.now);
  },
  'pr-watch': (call) => watch(call, 'reviewer'),
  'pr-qa': (call) => watch(call, 'qa'),
  async 'pick-next'({ forge, context, flag, warn }) {
    const { line, notes } = await pickNext(forge, configOf(context.reading), {
      milestone: flag('milestone'),
      clone: flag('clone'),
      skip: numbersIn(flag('skip')),
      inProgressLabel: flag('in-progress-label'),
      blockedLabel: flag('blocked-label'),
    });
    notes.forEach(warn);
    return line;
  },
  async session({ context, flag, stored }) {
    const action = known((['start', 'beat', 'release'] as const).find(flag), 'a flag');
    const { record, answer } = decideSession(stored.session, { action, id: flag(action) ?? '' }, context.now);
    stored.session = record;
    return sessionLine(answer);
  },
};
