import { distance } from 'fastest-levenshtein';
import { closesFence, type Fence, fenceOn } from '../text/fences.ts';
import { lettersOf } from './keys.ts';

export interface Line {
  /** From 1. */
  number: number;
  text: string;
  isFenced: boolean;
  /**
   * `after-title`: past a `# line` that may be a comment in the block or the title of the next part.
   * `example`: a block in a code fence, in a file that has a real one.
   */
  place: 'block' | 'after-title' | 'example' | 'outside';
}

export interface Sections {
  /** Without headings, fences and HTML comments. */
  lines: Line[];
  hasBlock: boolean;
  /** A heading that was probably meant to open the block. */
  nearMiss: Pick<Line, 'number' | 'text'> | null;
}

const TITLE = 'agentloop';
const HEADING = /^\s*(#{1,6})(?:\s+|(?=agent))(\S.*)$/i;

/** Sorts the lines of `AGENTS.md` by whether they are in the `## Agent loop` block. */
export function readSections(file: string): Sections {
  const texts = withoutCommentLines(file.split('\n'));
  const lines: Line[] = [];
  let nearMiss: Sections['nearMiss'] = null;
  let hasBlock = false;
  let hasExample = false;
  let place: Line['place'] = 'outside';
  let level = 0;
  let fence: Fence | null = null;

  for (const [index, text] of texts.entries()) {
    // People indent a closing fence as they like.
    if (fence === null ? fenceOn(text) : closesFence(fence, text.trimStart())) {
      fence = fence === null ? fenceOn(text) : null;
      if (place === 'example') place = 'outside';
      continue;
    }
    const heading = headingAt(texts, index);
    const isInBlock: boolean = place === 'block' || place === 'after-title';
    if (!heading) lines.push({ number: index + 1, text, isFenced: fence !== null, place });
    else if (fence !== null) {
      if (isInBlock || heading.level === 1) continue;
      place = opensBlock(heading.title) ? 'example' : 'outside';
      hasExample ||= place === 'example';
    } else if (opensBlock(heading.title)) {
      if (place !== 'block' || heading.level > 1) level = Math.max(heading.level, 2);
      place = 'block';
      hasBlock = true;
    } else if (isInBlock && text.trimStart().startsWith('# ')) {
      if (!texts[index - 1]?.trim()) place = 'after-title';
    } else {
      if (heading.level <= level) place = 'outside';
      if (isNearMiss(heading.title)) nearMiss ??= { number: index + 1, text: text.trim() };
    }
  }
  if (hasBlock || !hasExample) return { lines, hasBlock, nearMiss };
  // The only block was pasted together with its fence. Protocol 0.2 reads that one too.
  const unfenced = lines.map((line): Line => (line.place === 'example' ? { ...line, place: 'block' } : line));
  return { lines: unfenced, hasBlock: true, nearMiss };
}

function headingAt(texts: string[], index: number): { level: number; title: string } | null {
  const text = texts[index] ?? '';
  const [, marks, title] = HEADING.exec(text) ?? [];
  if (marks && title) return { level: marks.length, title };
  const isUnderlined = /^ {0,3}(?:={3,}|-{3,})\s*$/.test(texts[index + 1] ?? '');
  const standsAlone = !texts[index - 1]?.trim() && /^[^\s:=-][^:=]*$/.test(text);
  return isUnderlined && standsAlone ? { level: 2, title: text } : null;
}

function opensBlock(title: string): boolean {
  return lettersOf(title).startsWith(TITLE);
}

function isNearMiss(title: string): boolean {
  const letters = lettersOf(title).replace(/^the|(?:config|configuration|settings)$/g, '');
  // `Agent logs` and `Agent tools` are as near as a typo, but they are words.
  if (/^agents?(?:logs?|tools?|hooks?|flows?|ops|docs|pool|look)$/.test(letters)) return false;
  return letters.length <= TITLE.length + 2 && distance(letters, TITLE) <= 2;
}

/** Blanks the comments that start a line. One that is never closed hides nothing. */
function withoutCommentLines(texts: string[]): string[] {
  const lastCloser = texts.findLastIndex((text) => text.includes('-->'));
  let isOpen = false;
  return texts.map((text, index) => {
    isOpen ||= index <= lastCloser && text.trimStart().startsWith('<!--');
    if (!isOpen) return text;
    const end = text.indexOf('-->');
    isOpen = end === -1;
    return isOpen ? '' : text.slice(end + 3);
  });
}
