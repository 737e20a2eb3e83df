export interface Block {
  /** The word after the opening fence; null for text between fences. */
  language: string | null;
  /** With the fences. */
  lines: string[];
}

const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;

/** Splits Markdown into text and fenced code. The bot nests a short fence inside a longer one. */
export function blocksOf(markdown: string): Block[] {
  let block: Block = { language: null, lines: [] };
  const blocks = [block];
  let opening = '';
  for (const line of markdown.split(/\r?\n/)) {
    const [, fence = '', info = ''] = FENCE.exec(line) ?? [];
    const isClosing = opening !== '' && fence.startsWith(opening) && info.trim() === '';
    if (opening === '' && fence !== '') {
      opening = fence;
      block = { language: info.trim(), lines: [] };
      blocks.push(block);
    }
    block.lines.push(line);
    if (isClosing) {
      opening = '';
      block = { language: null, lines: [] };
      blocks.push(block);
    }
  }
  return blocks;
}

/** The lines that the bot wrote as its own words, trimmed. Code can quote anything, a score too. */
export function linesOutsideCode(markdown: string): string[] {
  const text = blocksOf(markdown).filter((block) => block.language === null);
  return text.flatMap((block) => block.lines.map((line) => line.trim()));
}

export function codeOf(block: Block): string {
  return block.lines.slice(1, -1).join('\n');
}
