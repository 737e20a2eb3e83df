const ESCAPE_SEQUENCE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\x9d\n]*(?:\x07|\x1b\\|\x9c)|\x1b[ -/]*[0-~]/g;
const CONTROL = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** One joiner or selector has a visible effect inside an emoji, and between letters of a joining script. */
const MEANINGFUL = String.raw`(?<=\p{Emoji})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d(?=\p{Extended_Pictographic})|(?<=[\u0620-\u0dff])[\u200c\u200d](?=[\u0620-\u0dff])`;
const INVISIBLE = new RegExp(
  String.raw`(?=[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb])(?!${MEANINGFUL}).`,
  'gu',
);

/** Text that is safe to print: no escape sequences, and no control characters but line feeds and tabs. */
export function terminalText(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCE, '')
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(CONTROL, '');
}

export function withoutInvisible(text: string): string {
  return terminalText(text).replace(INVISIBLE, '');
}

/** For code, where leaving such a character out would hide it from its reader. */
export function withInvisibleShown(text: string): string {
  const shown = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return text
    .replaceAll('\r\n', '\n')
    .replace(CONTROL, shown)
    .replace(/[\u2028\u2029]/g, shown)
    .replace(INVISIBLE, shown);
}

/** Printable text on one line. */
export function oneLine(text: string): string {
  return terminalText(text)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}
