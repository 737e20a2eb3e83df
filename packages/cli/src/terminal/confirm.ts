import { createInterface } from 'node:readline';
import type { Context } from '../context.ts';

/** Only a yes typed on a terminal is a yes. Anywhere else nothing is asked. */
export async function confirm(
  { stdin, signal }: Context,
  output: Context['stdout'],
  question: string,
): Promise<boolean> {
  if (!stdin.isTTY || !output.isTTY) return false;
  output.write(`${question} [y/N] `);
  const lines = createInterface({ input: stdin, terminal: false, signal });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}
