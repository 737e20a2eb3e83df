import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseReviewState, REVIEW_STATE_FILE, type SavedCounts, UsageError } from '@agent-loop/core/internal';

/** `review-state.json` in the first of these folders that has one. It is never written. */
export async function readSavedState(...folders: (string | undefined)[]): Promise<Map<string, SavedCounts>> {
  for (const folder of folders.filter((each) => each !== undefined)) {
    const text = await readFile(join(folder, REVIEW_STATE_FILE), 'utf8').catch(
      ({ code }: NodeJS.ErrnoException) => {
        if (code === 'ENOENT') return null;
        throw new UsageError(`cannot read ${REVIEW_STATE_FILE} (${code}): make it readable, or remove it`);
      },
    );
    if (text !== null) return parseReviewState(text);
  }
  return new Map();
}
