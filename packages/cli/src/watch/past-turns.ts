import type { History, PastTurn } from '@agent-loop/core/internal';
import {
  listTranscripts,
  readTranscript,
  type StoredTranscript,
  type TranscriptEntry,
} from '@agent-loop/runtime';
import type { Line } from '../terminal/layout.ts';
import { entryLines } from './entry-lines.ts';

const SHORT_LINES = 40;

/** Both are known only on the machine that launched the turn. */
export interface Transcribed {
  agent?: string;
  transcript?: TranscriptEntry[];
}

export type TranscribedHistory = Omit<History, 'turns'> & { turns: (PastTurn & Transcribed)[] };

export async function withTranscripts(history: History, home: string): Promise<TranscribedHistory> {
  const stored = await listTranscripts(home, { numbers: [history.issue ?? [], history.prs].flat() });
  const turns = history.turns.map(async (turn) => {
    const found = stored.find(
      ({ briefId, startedAt }) => briefId === turn.brief?.id && startedAt === Date.parse(turn.startedAt),
    );
    if (!found) return turn;
    return { ...turn, agent: found.agent, transcript: (await readTranscript(home, found.name)).entries };
  });
  return { ...history, turns: await Promise.all(turns) };
}

/** Unless `isFull`, only its end. */
export function transcriptLines({ transcript = [] }: Transcribed, isFull: boolean): Line[] {
  const lines = transcript.flatMap(entryLines);
  if (lines.length === 0) return [];
  const shown = isFull ? lines : lines.slice(-SHORT_LINES);
  const extent =
    shown.length < lines.length ? ` (the last ${shown.length} of ${lines.length} lines; see --full)` : '';
  return [{ lead: '   ', text: `Transcript${extent}:` }, ...shown.map((text) => ({ lead: '     ', text }))];
}

/** Null when no turn on this issue or pull request ran here. */
export async function newestTurn(
  home: string,
  repo: string,
  number: number,
): Promise<StoredTranscript | null> {
  const stored = await listTranscripts(home, { numbers: [number] });
  return stored.findLast(({ loop }) => loop.includes(repo.toLowerCase())) ?? null;
}

/** All that the newest turn on an issue or a pull request has done so far, as plain text. Null when none ran here. */
export async function newestTranscript(home: string, repo: string, number: number): Promise<string | null> {
  const newest = await newestTurn(home, repo, number);
  return newest ? (await readTranscript(home, newest.name)).entries.flatMap(entryLines).join('\n') : null;
}
