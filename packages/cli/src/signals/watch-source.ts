import {
  formatWatchSignals,
  readOverview,
  surveyMemoSchema,
  surveyPulls,
  type WatchingRole,
  type WatchOptions,
  type WatchSignal,
  watchCursorFromLegacy,
  watchCursorSchema,
} from '@agent-loop/core/internal';
import * as z from 'zod';
import type { Context } from '../context.ts';
import type { Session } from '../session.ts';
import { readLegacyFile } from './records.ts';
import { blockReader } from './run-signals.ts';
import type { SignalSource } from './source.ts';

const stateSchema = z.object({ cursor: watchCursorSchema, memo: surveyMemoSchema.nullable().catch(null) });

const SCRIPTS = {
  reviewer: { name: 'pr-watch', legacyFile: 'pr-state' },
  qa: { name: 'pr-qa', legacyFile: 'pr-qa-state' },
};

/** All open pull requests, as the reviewer or QA follows them. */
export function watchSource(
  context: Context,
  session: Session,
  role: WatchingRole,
  options: WatchOptions,
): SignalSource<z.infer<typeof stateSchema>> {
  const { forge, repo, assess } = session;
  const { name, legacyFile } = SCRIPTS[role];
  const readBlock = blockReader(context, session);
  const startedAt = forge.now();
  const textOf = (signals: WatchSignal[]): string | null =>
    signals.length > 0 ? formatWatchSignals(signals, forge.now()) : null;

  return {
    key: ['signals', repo.toLowerCase(), options.reviewer ? `${name} ${options.reviewer}` : name],
    format: { version: 1, schema: stateSchema },

    readLegacy() {
      const file = { repo, name: options.reviewer ? `${legacyFile}-${options.reviewer}` : legacyFile };
      return readLegacyFile(context, file, (json) => ({
        cursor: watchCursorFromLegacy(json, startedAt),
        memo: null,
      }));
    },

    async pass(state) {
      const stored = state ?? { cursor: {}, memo: null };
      const [reading, overview] = await Promise.all([readBlock(), readOverview(forge, stored.memo)]);
      if ('problem' in reading) {
        context.printError(
          `${name}: could not read the Agent loop block (signals withheld): ${reading.problem}`,
        );
        return { text: null, standing: null, hasNews: false, state: null };
      }
      const watch = { role, config: reading.config, options, context: { reading, now: forge.now(), assess } };
      const { signals, standing, hasNews, cursor, memo } = await surveyPulls(forge, watch, overview, stored);
      return { text: textOf(signals), standing: textOf(standing), hasNews, state: { cursor, memo } };
    },
  };
}
