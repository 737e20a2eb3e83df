// The types of an adapter's optional parts.

/** A path is absolute or starts with `~/`, and need not exist. */
export interface ToolReach {
  /** The files that hold its login. It may write them, to renew a token. */
  login: readonly string[];
  /** Its settings, hooks and instructions, which it may only read. */
  settings: readonly string[];
  /** Its provider: names as in `contain-hosts`, or URLs. A variable that is not set may be passed as it is. */
  hosts: readonly (string | undefined)[];
}

export interface ToolProbe {
  /** Arguments of the executable. They must ask no model. */
  args: readonly string[];
  /** Why no turn can work here, and the fix; null when one can. */
  problem(exitCode: number | null, output: string): string | null;
}

/** One thing that an agent did. A `command` or an `edit` is whole; other text runs on until a newline. */
export interface Activity {
  kind: 'words' | 'command' | 'edit' | 'output';
  text: string;
}

/** The stdin and stdout of a running tool. */
export interface Dialogue {
  /** Ends when the tool has ended. */
  lines: AsyncIterable<string>;
  /** Adds the newline. */
  send(line: string): void;
  /** Says that the tool has read its settings, so that `hiddenAtStart` can come back. */
  markStarted(): void;
  /** Whether the allowed commands cover every part of this shell line. */
  mayRun(line: string): boolean;
  /** Whether the agent has written its result file. */
  hasResult(): boolean;
  /** Called when the turn is cut short, a moment before the tool is ended. */
  onStop(listener: () => void): void;
}
