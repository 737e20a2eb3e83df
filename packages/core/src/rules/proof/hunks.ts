import type { HunkPlace } from '../../model/proof.ts';
import { hashText } from '../protocol/marker.ts';
import type { ChangedFile, Hunk } from './change.ts';

export interface SourceHunk {
  /** The same on a later head, wherever the hunk has moved to. */
  id: string;
  file: ChangedFile;
  hunk: Hunk;
  place: HunkPlace;
}

const HASH_COMMENTS = /\.(?:pyi?|rb|sh|bash|pl|exs?|r)$/;
const SLASH_COMMENT = /^(?:\/\/(?!go:)|\/\*(?!.*\*\/\s*\S)|\*(?:\/$| |$))/;

/** The hunks that change what a program does: those of source, but for comments and layout. */
export function sourceHunks(files: readonly ChangedFile[]): SourceHunk[] {
  const counts = new Map<string, number>();
  return files.flatMap((file) => {
    const { path, kind, hunks } = file;
    if (kind !== 'source' || path.endsWith('.d.ts')) return [];
    return hunks
      .filter(({ removed, added }) => codeOf(path, removed) !== codeOf(path, added))
      .map((hunk) => {
        const text = hashText(JSON.stringify([path, hunk.removed, hunk.added]));
        counts.set(text, (counts.get(text) ?? 0) + 1);
        const startLine = Math.max(1, hunk.added.length > 0 ? hunk.newStart : hunk.newStart - 1);
        const endLine = startLine + Math.max(0, hunk.added.length - 1);
        return { id: `${text}-${counts.get(text)}`, file, hunk, place: { path, startLine, endLine } };
      });
  });
}

function codeOf(path: string, lines: readonly string[]): string {
  const comment = HASH_COMMENTS.test(path) ? /^#/ : SLASH_COMMENT;
  const code = lines.filter((line) => line.trim() !== '' && !comment.test(line.trim()));
  return code.map((line) => (path.endsWith('.py') ? line.trimEnd() : line.trim())).join('\n');
}

/** The file on the head, with this one hunk as it was on the base. */
export function undoHunk(
  before: string,
  after: string,
  { oldStart, removed, newStart, added }: Hunk,
): string {
  const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
  const lines = linesOf(after);
  const old = linesOf(before).slice(oldStart - 1, oldStart - 1 + removed.length);
  return [...lines.slice(0, newStart - 1), ...old, ...lines.slice(newStart - 1 + added.length)].join('');
}
