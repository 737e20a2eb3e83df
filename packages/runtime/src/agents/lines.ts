/** No event of a tool is this long. Past it a line is dropped, so that endless output cannot fill the memory. */
const MAX_LINE_LENGTH = 16 * 1024 * 1024;

/** Turns the pieces of a stream into whole lines. */
export class LineSplitter {
  private rest = '';
  private readonly listeners: ((line: string) => void)[] = [];

  listen(listener: (line: string) => void): void {
    this.listeners.push(listener);
  }

  add(text: string): void {
    const [first = '', ...later] = text.split('\n');
    const lines = [this.rest + first, ...later];
    const rest = lines.pop() ?? '';
    this.rest = rest.length > MAX_LINE_LENGTH ? '' : rest;
    for (const line of lines) for (const listener of this.listeners) listener(line);
  }
}
