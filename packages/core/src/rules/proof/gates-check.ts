import type { GivenCheck } from '../../model/proof.ts';
import { bringsTests, type ChangedFile } from './change.ts';
import type { InlineTests } from './inline-tests.ts';

/** The gates as a check. They can show a change only where it has both a test and something to test. */
export function gatesCheck(
  gates: string | null,
  files: readonly ChangedFile[],
  inlineTests: readonly InlineTests[],
): GivenCheck {
  const hasTests = files.some(bringsTests) || inlineTests.length > 0;
  const keeps = !hasTests || !files.some(({ kind }) => kind === 'source');
  return {
    criterion: keeps ? 'The gates still pass' : "The change's tests need the change",
    command: gates,
    keeps,
  };
}
