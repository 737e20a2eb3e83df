/** The text in a code fence that nothing in it can close. */
export function fenceAsData(text: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** The start of the text, in at most `max` characters together with a note of the cut. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const note = cutNote(text, max, (count) => `… [${count} characters cut]`);
  return text.slice(0, Math.max(0, max - note.length)).replace(/[\ud800-\udbff]$/, '') + note;
}

/** The end of the text, in at most `max` characters together with a note of the cut. */
export function tail(text: string, max: number): string {
  if (text.length <= max) return text;
  const note = cutNote(text, max, (count) => `[${count} characters cut] …`);
  return note + text.slice(text.length - max + note.length).replace(/^[\udc00-\udfff]/, '');
}

/** Both ends of the text, in at most `max` characters together with a note of the cut. */
export function withoutMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const note = cutNote(text, max, (count) => `\n[… ${count} characters cut …]\n`);
  const room = Math.max(0, max - note.length);
  const start = text.slice(0, Math.ceil(room / 2)).replace(/[\ud800-\udbff]$/, '');
  return start + note + text.slice(text.length - Math.floor(room / 2)).replace(/^[\udc00-\udfff]/, '');
}

/** Where the note would take up much of the room, an ellipsis says it. */
function cutNote(text: string, max: number, word: (count: number) => string): string {
  const room = word(text.length).length;
  if (max < room * 4) return max > 0 ? '…' : '';
  const estimate = word(text.length - max + room);
  return word(text.length - max + estimate.length);
}
