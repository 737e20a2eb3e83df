import { TEST_CASE } from '../findings/flag-patterns.ts';
import { addedLines, type ChangedFile, type Hunk } from './change.ts';

/** Tests that stand in a file of source, so that the base cannot be given them. */
export type InlineTests = 'cases' | 'doctests';

const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s+(?:pub )?mod \w+ \{[\s\S]*?^\}/gm;

/** Whether the hunk lies in a test module of this Rust file. */
export function isInRustTests(text: string, { newStart, added }: Hunk): boolean {
  const lineAt = (index: number): number => text.slice(0, index).split('\n').length;
  const first = added.findIndex((line) => line.trim() !== '');
  return [...text.matchAll(RUST_TEST_MODULE)].some(
    ({ 0: module, index }) =>
      newStart + Math.max(first, 0) >= lineAt(index) && newStart <= lineAt(index + module.length),
  );
}

/** `text` is the file on the head. Only Rust needs it. */
export function inlineTestsIn(file: ChangedFile, text: string): InlineTests | null {
  if (file.kind !== 'source') return null;
  const lines = addedLines(file);
  const hasCases =
    lines.some((line) => TEST_CASE.test(line) || /^\/\/[/!] *(?:```|assert)/.test(line)) ||
    file.hunks.some((hunk) => isInRustTests(text, hunk));
  if (hasCases) return 'cases';
  return lines.some((line) => line.startsWith('>>> ')) ? 'doctests' : null;
}
