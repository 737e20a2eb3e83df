import type { Invocation, Location } from './invocation.ts';
import { LineReader } from './line-reader.ts';

export const MAX_LINE_LENGTH = 1_000_000;

export interface LineReading {
  /** In the order in which they would start. With a problem, those before it. */
  invocations: Invocation[];
  problem: string | null;
}

/** The programs that a line of shell would start. Only this folder knows the parser. */
export function readLine(line: string, location: Location, home: string): LineReading {
  if (line.length > MAX_LINE_LENGTH) {
    return { invocations: [], problem: `it is over ${MAX_LINE_LENGTH} characters long` };
  }
  const variables = new Map([
    ['HOME', home],
    ['SHELL', 'sh'],
  ]);
  const scope = { location, pushed: [], variables, functions: new Map(), parameters: null, stdin: '' };
  const reader = new LineReader();
  try {
    reader.read(line.replaceAll('\r\n', '\n'), scope);
  } catch (error) {
    // The stack or a string overflowed.
    if (!(error instanceof RangeError)) throw error;
    reader.problem = 'it is too complex';
  }
  return { invocations: reader.invocations, problem: reader.problem };
}
