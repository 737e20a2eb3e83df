import { languageOf, splitAtFences } from '@agent-loop/core/internal';

interface Block {
  /** The word after the opening fence; null for text between fences. */
  language: string | null;
  /** With the fences. */
  lines: string[];
}

export function blocksOf(markdown: string): Block[] {
  return splitAtFences(markdown).map(({ fence, lines }) => {
    if (fence === null) return { language: null, lines };
    const marks = ' '.repeat(fence.indent) + fence.marks;
    return { language: languageOf(fence), lines: [marks + fence.info, ...lines, marks] };
  });
}

/** The lines that the bot wrote as its own words, trimmed. Code can quote anything, a score too. */
export function linesOutsideCode(markdown: string): string[] {
  return splitAtFences(markdown).flatMap(({ fence, lines }) =>
    fence ? [] : lines.map((line) => line.trim()),
  );
}

export function codeOf(block: Block): string {
  return block.lines.slice(1, -1).join('\n');
}
