import type { Weakening } from './fix-plan.ts';
import { type Flag, flagChanges } from './flags.ts';
import type { Gates } from './gate-scripts.ts';

const REASONS: Partial<Record<Flag['kind'], string>> = {
  'adds-suppression': 'it adds a suppression',
  'skips-test': 'it skips a test',
  'deletes-test': 'it deletes a test',
  'changes-lint-config': 'it edits lint config',
  'changes-review-bot-config': "it edits a review bot's config",
};

/** What every loop asks of a fix: the changes that a person should read, and those of them that no fix may make. */
export function inspectFix(
  diff: string,
  gates: Gates | undefined,
): { flags: Flag[]; weakenings: Weakening[] } {
  const flags = flagChanges(diff, gates);
  const weakenings = flags.flatMap(({ kind, path }) => {
    const reason = REASONS[kind];
    return reason ? [{ path, reason }] : [];
  });
  return { flags, weakenings };
}
