import { parsePatch, type StructuredPatchHunk } from 'diff';
import * as z from 'zod';

export const spanSchema = z.object({ path: z.string(), startLine: z.number(), endLine: z.number() });

/** Lines of one file, counted from 1, both ends included. */
export type LineSpan = z.infer<typeof spanSchema>;

/** `removed` lines from `oldLine` on gave way to `added` lines from `newLine` on. Either count may be 0. */
interface Edit {
  oldLine: number;
  removed: number;
  newLine: number;
  added: number;
}

/** What a diff did to line numbers and paths. */
export interface LineMap {
  /** Where these lines are now. Replaced lines become their replacement, deleted ones their two neighbours. */
  move(span: LineSpan): LineSpan;
  /** Exactly those of the lines that the diff left as they were, where they are now. */
  survivors(span: LineSpan): LineSpan[];
  /** Whether the diff changed one of the lines, or put something between them. */
  touches(span: LineSpan): boolean;
  /** The lines that the diff wrote. */
  added: LineSpan[];
}

export function overlaps(left: LineSpan, right: LineSpan): boolean {
  return left.startLine <= right.endLine && right.startLine <= left.endLine && left.path === right.path;
}

/** Reads the output of `git diff`, with any amount of context. */
export function readLineMap(diff: string): LineMap {
  const files = new Map<string, { path: string; edits: Edit[] }>();
  const added: LineSpan[] = [];
  for (const file of parsePatch(diff)) {
    const oldPath = pathIn(file.oldFileName);
    const path = pathIn(file.newFileName) ?? oldPath;
    if (path === null) continue;
    const edits = file.hunks.flatMap(editsIn);
    if (oldPath !== null && !file.isCopy) files.set(oldPath, { path, edits });
    for (const edit of edits.filter((each) => each.added > 0)) {
      added.push({ path, startLine: edit.newLine, endLine: edit.newLine + edit.added - 1 });
    }
  }
  const fileOf = (span: LineSpan): { path: string; edits: Edit[] } =>
    files.get(span.path) ?? { path: span.path, edits: [] };

  return {
    added,
    move(span) {
      const { path, edits } = fileOf(span);
      return {
        path,
        startLine: moveLine(span.startLine, edits).first,
        endLine: moveLine(span.endLine, edits).last,
      };
    },
    survivors(span) {
      const { path, edits } = fileOf(span);
      return untouchedParts(span, edits).map(({ startLine, endLine }) => ({
        path,
        startLine: moveLine(startLine, edits).first,
        endLine: moveLine(endLine, edits).last,
      }));
    },
    touches: (span) => fileOf(span).edits.some((edit) => cuts(edit, span)),
  };
}

/** Every path that a diff touches, with both names of a renamed file. */
export function changedPaths(diff: string): string[] {
  const names = parsePatch(diff).flatMap((file) => [file.oldFileName, file.newFileName]);
  return [...new Set(names.flatMap((name) => pathIn(name) ?? []))];
}

function pathIn(name: string | undefined): string | null {
  return name === undefined || name === '/dev/null' ? null : name.replace(/^[ab]\//, '');
}

function editsIn(hunk: StructuredPatchHunk): Edit[] {
  const edits: Edit[] = [];
  let oldLine = hunk.oldStart;
  let newLine = hunk.newStart;
  let open: Edit | null = null;
  for (const line of hunk.lines) {
    if (line.startsWith('\\')) continue;
    const isRemoved = line.startsWith('-');
    const isAdded = line.startsWith('+');
    if (isRemoved || isAdded) {
      if (!open) {
        open = { oldLine, removed: 0, newLine, added: 0 };
        edits.push(open);
      }
      open[isRemoved ? 'removed' : 'added'] += 1;
    } else {
      open = null;
    }
    if (!isAdded) oldLine += 1;
    if (!isRemoved) newLine += 1;
  }
  return edits;
}

function moveLine(line: number, edits: Edit[]): { first: number; last: number } {
  const edit = edits.findLast((each) => each.oldLine <= line);
  if (!edit) return { first: line, last: line };
  const linesPast = line - (edit.oldLine + edit.removed);
  const afterEdit = edit.newLine + edit.added;
  if (linesPast >= 0) return { first: afterEdit + linesPast, last: afterEdit + linesPast };
  if (edit.added > 0) return { first: edit.newLine, last: afterEdit - 1 };
  return { first: Math.max(1, edit.newLine - 1), last: edit.newLine };
}

function cuts(edit: Edit, span: LineSpan): boolean {
  return edit.oldLine <= span.endLine && edit.oldLine + edit.removed > span.startLine;
}

function untouchedParts(span: LineSpan, edits: Edit[]): LineSpan[] {
  const parts: LineSpan[] = [];
  let startLine = span.startLine;
  for (const edit of edits.filter((each) => cuts(each, span))) {
    parts.push({ path: span.path, startLine, endLine: edit.oldLine - 1 });
    startLine = edit.oldLine + edit.removed;
  }
  parts.push({ ...span, startLine });
  return parts.filter((part) => part.startLine <= part.endLine);
}
