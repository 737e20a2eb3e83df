import type { Weakening } from './fix-plan.ts';
import { type Flag, flagChanges } from './flags.ts';

const REASONS: Partial<Record<Flag['kind'], string>> = {
  'adds-suppression': 'it adds a suppression',
  'skips-test': 'it skips a test',
  'deletes-test': 'it deletes a test',
  'changes-lint-config': 'it edits lint config',
  'changes-review-bot-config': 'it edits Greptile config',
};

/** The changes of a diff that no fix may make. */
export function weakeningsIn(diff: string): Weakening[] {
  return flagChanges(diff).flatMap(({ kind, path }) => {
    const reason = REASONS[kind];
    return reason ? [{ path, reason }] : [];
  });
}
