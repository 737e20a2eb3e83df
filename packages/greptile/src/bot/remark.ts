import { blocksOf, codeOf } from './fences.ts';

/** One finding as the bot wrote it, in a thread or in a list. */
export interface Remark {
  /** As its badge has it, in upper case; null when it has no badge. */
  severity: string | null;
  security: boolean;
  /** Before levels, a finding began with `logic`, `syntax` or `style`. */
  category: string | null;
  title: string | null;
  suggestion: string | null;
  /** Without badges, buttons and the prompt that repeats it. */
  text: string;
}

const BADGE =
  /<img\b(?:[^<>]*?\balt=["']?([^"'<>]*))?[^<>]*>|!\[([^[\]]*)\]\([^()]*\)|^[*_[(]*(P\d+)(?=[*_\]):])/gi;
const NO_LEVEL = /^(?:SECURITY$|FIX\b|OPEN\b|VIEW\b)/;
const LEADING_COMMENTS = /^(?:\s*<!--[^\n]*?-->)*/;
const DECORATION = /<\/?(?:a|img|picture|source)\b[^<>]*>|&nbsp;|▶/gi;
const PROMPT = /^<details[^<>]*>\s*<summary>\s*(?:Prompt To Fix|Fix with agent prompt)/im;
const TRAILER = /^\*\*(?:Knowledge Base|Context|Rule) Used:\*\*/i;

export function parseRemark(body: string): Remark {
  const [own = ''] = body.replace(LEADING_COMMENTS, '').trim().split(PROMPT);
  const [firstLine = '', ...rest] = own.split(/\r?\n/);
  // Only the first line holds badges: the text below may well mention another level.
  const badges = badgesIn(firstLine);
  const opening = withoutDecoration(firstLine).trim();
  const category = /^\*\*(logic|syntax|style):\*\*/i.exec(opening)?.[1]?.toLowerCase() ?? null;
  const bold = category === null ? /^\*\*(.+?)\*\*/.exec(opening)?.[1] : undefined;

  const blocks = blocksOf([opening, ...rest].join('\n'));
  const suggestion = blocks.find((block) => block.language === 'suggestion');
  const lines = blocks
    .filter((block) => block !== suggestion)
    .flatMap((block) => (block.language === null ? wordsOf(block.lines) : block.lines));
  return {
    severity:
      badges.find((badge) => /^P\d$/.test(badge)) ?? badges.find((badge) => !NO_LEVEL.test(badge)) ?? null,
    security: badges.includes('SECURITY'),
    category,
    title: bold === undefined ? null : bold.replace(/\\([^\w\s]|_)/g, '$1'),
    suggestion: suggestion ? codeOf(suggestion) : null,
    text: lines.join('\n').trim(),
  };
}

export function badgesIn(line: string): string[] {
  const badges = [
    ...line
      .replace(/`[^`]*`/g, '')
      .trim()
      .matchAll(BADGE),
  ];
  return badges.map(([, html, markdown, text]) => (html ?? markdown ?? text ?? '').trim().toUpperCase());
}

function wordsOf(lines: string[]): string[] {
  const isButton = (line: string): boolean => line.startsWith('<a href=') && line.includes('<img');
  return lines.filter((line) => !TRAILER.test(line) && !isButton(line));
}

function withoutDecoration(line: string): string {
  // A tag inside a code span is part of what the finding says.
  const parts = line.split(/(`[^`]*`)/);
  return parts.map((part) => (part.startsWith('`') ? part : part.replace(DECORATION, ' '))).join('');
}
