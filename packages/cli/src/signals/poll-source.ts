import {
  computePollSignals,
  formatPollSignals,
  OutsideCallError,
  oneLine,
  type PollCursor,
  type PollOptions,
  type PollSignal,
  type PullSnapshot,
  pollCursorFromLegacy,
  pollCursorSchema,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Context } from '../context.ts';
import type { Session } from '../session.ts';
import { readLegacyFile } from './records.ts';
import { blockReader } from './run-signals.ts';
import type { SignalSource } from './source.ts';

const WITHOUT_SIGNAL = [
  'behind',
  'merge-blocked',
  'conversation-unresolved',
  'conversation-resolving',
  'ci-cannot-start',
];

const sharedFileSchema = z.record(z.string(), z.unknown());

/** One pull request, as its executor follows it. */
export function pollSource(
  context: Context,
  session: Session,
  number: number,
  options: PollOptions,
): SignalSource<PollCursor> {
  const { forge, repo, assess } = session;
  const readBlock = blockReader(context, session);
  const textOf = (signals: PollSignal[]): string | null =>
    signals.length > 0 ? formatPollSignals(signals, forge.now()) : null;

  /** Early releases of 0.2 kept all pull requests in one file. */
  function fromSharedFile(json: unknown): PollCursor | null {
    const entry = sharedFileSchema.parse(json)[number];
    return entry === undefined ? null : pollCursorFromLegacy(entry);
  }

  return {
    key: ['signals', repo.toLowerCase(), `pr-poll ${number}`],
    format: { version: 1, schema: pollCursorSchema },

    async readLegacy() {
      const own = await readLegacyFile(context, { repo, name: `pr-poll-${number}` }, pollCursorFromLegacy);
      return own ?? readLegacyFile(context, { repo, name: 'pr-poll-state' }, fromSharedFile);
    },

    async pass(stored) {
      const [reading, found] = await Promise.all([readBlock(), forge.snapshot(number)]);
      const snapshot = required(found, `${repo}#${number}`);
      const isOpen = snapshot.pull.state === 'open';
      if (isOpen && 'problem' in reading) {
        context.printError(
          `pr-poll: could not read the Agent loop block (MERGE_READY and comments withheld): ${reading.problem}`,
        );
      }
      if (isOpen && snapshot.checks === null) {
        const why = 'the forge failed, or the token may not read checks, statuses and Actions';
        context.printError(`pr-poll: could not read CI checks (MERGE_READY withheld): ${why}`);
      }
      // No signal stands for these, and silence would look like a wait.
      for (const { code, message } of assess(snapshot, reading).reasons) {
        if (WITHOUT_SIGNAL.includes(code))
          context.printError(`pr-poll: MERGE_READY withheld: ${oneLine(message)}`);
      }
      const signalContext = { reading, now: forge.now(), assess };
      const { signals, cursor, hasNews } = computePollSignals(snapshot, stored, signalContext, options);
      const next = computePollSignals(snapshot, cursor, signalContext, options);
      return { text: textOf(signals), standing: textOf(next.signals), hasNews, state: cursor };
    },
  };
}

export function required(snapshot: PullSnapshot | null, name: string): PullSnapshot {
  if (snapshot) return snapshot;
  throw new OutsideCallError(
    `${name} is not a pull request that this token may see: check the number and the repository`,
    'refused',
  );
}
