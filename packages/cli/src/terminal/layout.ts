import { styleText } from 'node:util';
import { terminalText } from '@agent-loop/core/internal';
import wrapAnsi from 'wrap-ansi';
import { type Host, isTerminal } from '../context.ts';

const DEFAULT_COLUMNS = 80;
const NARROWEST_TEXT = 20;
export const CLEAR_BELOW = '\r\x1b[J';

export interface Line {
  /** Anybody's text. Its escapes are removed. */
  text: string;
  /** Stands before the first row. Further rows are indented as far, so no text can start a row. */
  lead?: string;
  style?: 'bold' | 'dim' | 'green' | 'yellow' | 'red';
}

type Screen = Pick<Host, 'stdout' | 'env'>;

export function columnsOf({ stdout }: Screen): number {
  return stdout.columns || DEFAULT_COLUMNS;
}

/** The rows that the lines take on this screen. Only a word that is longer, such as a link, sticks out. */
export function layOut(lines: readonly Line[], screen: Screen): string[] {
  const hasColour = isTerminal(screen) && !screen.env.NO_COLOR;
  return lines.flatMap(({ text, lead = '', style }) => {
    const width = Math.max(columnsOf(screen) - lead.length, NARROWEST_TEXT);
    const rows = terminalText(text)
      .split('\n')
      .flatMap((row) => wrapKeepingIndent(row.replaceAll('\t', '  '), width));
    return rows.map((row, index) => {
      const styled = style && hasColour ? styleText(style, row, { validateStream: false }) : row;
      return `${index === 0 ? lead : ' '.repeat(lead.length)}${styled}`.trimEnd();
    });
  });
}

function wrapKeepingIndent(row: string, width: number): string[] {
  const indent = ' '.repeat(Math.min(row.length - row.trimStart().length, width / 2));
  return wrapAnsi(row, width - indent.length)
    .split('\n')
    .map((part) => indent + part);
}

export function show(lines: readonly Line[], screen: Screen): void {
  screen.stdout.write(`${layOut(lines, screen).join('\n')}\n`);
}

/** For lines that people also search: wrapped on a terminal, and whole in a pipe. */
export function showUnbrokenInPipe(lines: readonly Line[], screen: Screen): void {
  if (isTerminal(screen)) show(lines, screen);
  else for (const { lead = '', text } of lines) screen.stdout.write(`${lead}${terminalText(text)}\n`);
}
