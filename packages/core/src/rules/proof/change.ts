import { parsePatch } from 'diff';
import { SKIP, TEST_CASE } from '../findings/flag-patterns.ts';
import { type FileKind, kindOfFile } from './file-kinds.ts';

/** A file as a git tree lists it. */
export interface TreeEntry {
  path: string;
  mode: string;
  id: string;
}

/** Lines are counted from 1. Where a side is empty, its start is the line that follows the gap. */
export interface Hunk {
  oldStart: number;
  removed: string[];
  newStart: number;
  added: string[];
}

export interface ChangedFile {
  /** Its path on the head, unless it was deleted. */
  path: string;
  kind: FileKind;
  before: TreeEntry | null;
  after: TreeEntry | null;
  hunks: Hunk[];
}

const RAW_ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]+)|[A-Z]\d*)\0([^\0]+)/g;

/** Reads `git diff -M` twice over: with `--raw -z --no-abbrev`, and with `-U0`. */
export function readChange(raw: string, patch: string): ChangedFile[] {
  const hunks = hunksByPath(patch);
  return [...raw.matchAll(RAW_ENTRY)].map(([, oldMode, newMode, oldId, newId, oldPath, path = '']) => ({
    path,
    kind: kindOfFile(path),
    before: entryOf(oldPath ?? path, oldMode, oldId),
    after: entryOf(path, newMode, newId),
    hunks: hunks.get(path) ?? [],
  }));
}

function entryOf(path: string, mode = '', id = ''): TreeEntry | null {
  return Number(mode) === 0 ? null : { path, mode, id };
}

function hunksByPath(patch: string): Map<string, Hunk[]> {
  return new Map(
    parsePatch(patch).map(({ oldFileName = '', newFileName = '', hunks }) => [
      (newFileName === '/dev/null' ? oldFileName : newFileName).slice('b/'.length),
      hunks.map(({ oldStart, newStart, lines }) => {
        const marked = (sign: string): string[] =>
          lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
        return { oldStart, removed: marked('-'), newStart, added: marked('+') };
      }),
    ]),
  );
}

export function addedLines({ hunks }: ChangedFile): string[] {
  return hunks.flatMap(({ added }) => added.map((line) => line.trim()));
}

/** Whether it brings a test that the base lacks. Deleting or moving one does not. */
export function bringsTests({ kind, before, after, hunks }: ChangedFile): boolean {
  if (kind !== 'test' || after === null || after.id === before?.id) return false;
  return hunks.length === 0 || hunks.some(({ added }) => added.length > 0);
}

/** Whether the old version of a test may expect something else. Adding whole tests to a file does not. */
export function mayChangeExpectations({ kind, before, after, hunks }: ChangedFile): boolean {
  if (kind !== 'test' || before === null) return false;
  if (after === null || after.path !== before.path) return true;
  const onlyAddsTests = ({ removed, added }: Hunk): boolean => {
    const lines = added.map((line) => line.trim()).filter(Boolean);
    return removed.length === 0 && TEST_CASE.test(lines[0] ?? '') && !lines.some((line) => SKIP.test(line));
  };
  return hunks.length === 0 || !hunks.every(onlyAddsTests);
}
