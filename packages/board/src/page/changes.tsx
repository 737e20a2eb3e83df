import type { HunkPlace } from '@agent-loop/core/internal';
import { Fragment, type ReactNode, useMemo, useState } from 'react';
import { Decoration, Diff, type FileData, Hunk, type HunkData, parseDiff } from 'react-diff-view';
import 'react-diff-view/style/index.css';
import { Badge, Wide } from './parts.tsx';

/** A longer file starts folded. */
const OPEN_LINES = 150;
const OPEN_FILES = 12;
/** They reorder a line on the screen, so that it reads as other code than it is. */
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

export function Changes({ diff, unguarded }: { diff: string; unguarded: HunkPlace[] }): ReactNode {
  const files = useMemo(
    () => parseDiff(diff.replace(DIRECTION_MARKS, (mark) => `<U+${mark.charCodeAt(0).toString(16)}>`)),
    [diff],
  );
  return files.map((file, index) => (
    <File
      key={pathOf(file)}
      file={file}
      isEarly={index < OPEN_FILES}
      unguarded={unguarded.filter(({ path }) => path === pathOf(file))}
    />
  ));
}

function pathOf(file: FileData): string {
  return file.type === 'delete' ? file.oldPath : file.newPath;
}

function File({
  file,
  isEarly,
  unguarded,
}: {
  file: FileData;
  isEarly: boolean;
  unguarded: HunkPlace[];
}): ReactNode {
  const changes = file.hunks.flatMap((hunk) => hunk.changes);
  const count = (type: string): number => changes.filter((change) => change.type === type).length;
  const [isOpen, setOpen] = useState(unguarded.length > 0 || (isEarly && changes.length <= OPEN_LINES));
  return (
    <details className="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{file.type === 'rename' ? `${file.oldPath} → ${file.newPath}` : pathOf(file)}</code>
        {unguarded.length > 0 && <Badge tone="ask">Unguarded</Badge>}
        <span className="counts">
          <ins>+{count('insert')}</ins> <del>−{count('delete')}</del>
        </span>
      </summary>
      {isOpen && file.hunks.length === 0 && <p className="quiet">No lines of text changed.</p>}
      {isOpen && (
        <Wide>
          <Diff viewType="unified" diffType={file.type} hunks={file.hunks}>
            {(hunks) =>
              hunks.map((hunk) => (
                <Fragment key={hunk.content}>
                  <HunkHeading hunk={hunk} unguarded={unguarded} />
                  <Hunk hunk={hunk} />
                </Fragment>
              ))
            }
          </Diff>
        </Wide>
      )}
    </details>
  );
}

function HunkHeading({ hunk, unguarded }: { hunk: HunkData; unguarded: HunkPlace[] }): ReactNode {
  const lines = unguarded
    .filter(
      ({ startLine, endLine }) => startLine <= hunk.newStart + hunk.newLines && endLine >= hunk.newStart - 1,
    )
    .map(({ startLine, endLine }) =>
      endLine > startLine ? `lines ${startLine}–${endLine}` : `line ${startLine}`,
    );
  return (
    <Decoration className={lines.length > 0 ? 'unguarded' : ''}>
      {lines.length > 0 ? `No check notices the change at ${lines.join(', ')}` : hunk.content}
    </Decoration>
  );
}
