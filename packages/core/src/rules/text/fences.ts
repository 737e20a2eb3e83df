// The one place that knows what opens and closes a code fence.

export interface Fence {
  indent: number;
  /** The run of backticks or tildes. */
  marks: string;
  /** What follows them, trimmed. */
  info: string;
}

/** Code between two fences, or the text around it. */
export interface FencedPart {
  /** Null for text. */
  fence: Fence | null;
  /** Without the fences. */
  lines: string[];
}

const FENCE = /^(\s*)(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;

export function fenceOn(line: string): Fence | null {
  const [, indent = '', marks, info = ''] = FENCE.exec(line) ?? [];
  return marks === undefined ? null : { indent: indent.length, marks, info: info.trim() };
}

/** A shorter fence, or one indented as code, is part of the block. */
export function closesFence(opening: Fence, line: string): boolean {
  const fence = fenceOn(line);
  return fence?.info === '' && fence.marks.startsWith(opening.marks) && fence.indent < opening.indent + 4;
}

export function languageOf({ info }: Fence): string {
  return /^[\w+#.-]*/.exec(info)?.[0] ?? '';
}

/** Takes a fence at any indent and inside HTML, as its writer meant it. `splitBlocks` reads as a forge renders. */
export function splitAtFences(markdown: string): FencedPart[] {
  const parts: FencedPart[] = [];
  let open = null as FencedPart | null;
  for (const line of markdown.split(/\r?\n/)) {
    const opening: Fence | null = open?.fence ? null : fenceOn(line);
    if (open?.fence && closesFence(open.fence, line)) open = null;
    else if (open && !opening) open.lines.push(line);
    else {
      open = { fence: opening, lines: opening ? [] : [line] };
      parts.push(open);
    }
  }
  return parts;
}
