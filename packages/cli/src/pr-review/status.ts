import {
  type Config,
  DEFAULT_CONFIG,
  listReviewLoops,
  type ReviewLoopStatus,
  type SavedCounts,
  UsageError,
} from '@agent-loop/core/internal';
import { botFor } from '@agent-loop/review-bots';
import type { Context } from '../context.ts';
import { openSession, requireConfig, type Session } from '../session.ts';
import { type Line, show } from '../terminal/layout.ts';
import { readSavedState } from './saved-state.ts';

type Row = Pick<
  ReviewLoopStatus,
  'rounds' | 'maxRounds' | 'lastScore' | 'sameScoreCount' | 'reason' | 'needsOperator'
> & { state: string };

export async function showReviewLoops(
  context: Context,
  flags: { repo?: string; json?: boolean },
): Promise<void> {
  const session = await openIfNeeded(context, flags);
  const config = session ? await requireConfig(context, session) : DEFAULT_CONFIG;
  const saved = await readSavedState(context.cwd, session?.checkout?.root);
  const rows = new Map([...saved].map(([key, counts]) => [key, savedRow(counts, config)]));
  for (const loop of session ? await listReviewLoops(session.forge, botFor(config), config) : []) {
    const key = `${session?.repo}#${loop.number}`;
    const [twin = key, row] = [...rows].find(([other]) => other.toLowerCase() === key.toLowerCase()) ?? [];
    rows.delete(twin);
    rows.set(key, row && row.rounds > loop.rounds ? row : loop);
  }
  if (!flags.json) return show(rows.size === 0 ? [{ text: NO_LOOPS }] : [...rows].flatMap(linesOf), context);
  const counts = [...rows].map(([key, { rounds, maxRounds, lastScore, sameScoreCount }]) => [
    key,
    { rounds, maxRounds, lastScore, sameScoreCount },
  ]);
  context.print(JSON.stringify(Object.fromEntries(counts), null, 2));
}

const NO_LOOPS = 'No open pull request has a review loop. Start one with: agent-loop pr review NUMBER';

/** A folder that has only the file needs no repository and no token. */
async function openIfNeeded(context: Context, flags: { repo?: string }): Promise<Session | null> {
  try {
    return await openSession(context, flags);
  } catch (error) {
    const hasFile =
      error instanceof UsageError && !flags.repo && (await readSavedState(context.cwd)).size > 0;
    if (!hasFile) throw error;
    context.reporter.report({
      level: 'warning',
      event: 'file-only',
      message: `only review-state.json is shown: ${error.message}`,
    });
    return null;
  }
}

function savedRow(counts: SavedCounts, config: Config): Row {
  const reason = 'from review-state.json; `pr review` carries on from these counts';
  return {
    ...counts,
    maxRounds: counts.maxRounds ?? config.maxRounds,
    state: 'saved',
    reason,
    needsOperator: false,
  };
}

function linesOf([key, { rounds, maxRounds, lastScore, state, reason, needsOperator }]: [
  string,
  Row,
]): Line[] {
  const score = lastScore === null ? 'no score' : `last score ${lastScore}/5`;
  return [
    {
      text: `${key}  rounds ${rounds}/${maxRounds}  ${score}  ${state}`,
      style: needsOperator ? 'yellow' : 'bold',
    },
    { lead: '  ', text: reason },
  ];
}
