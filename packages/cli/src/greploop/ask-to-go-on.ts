import { createInterface } from 'node:readline';
import type { Context } from '../context.ts';

/** Only a yes typed on a terminal is a yes. */
export async function askToGoOn(context: Context, report: string): Promise<boolean> {
  const { stdin, stderr, signal } = context;
  if (!stdin.isTTY || !stderr.isTTY) return false;
  context.printError(`\n${report}\n`);
  stderr.write('Fix what remains and pay for one more review? [y/N] ');
  const lines = createInterface({ input: stdin, terminal: false, signal });
  const answer = await new Promise<string>((resolve) =>
    lines.once('line', resolve).once('close', () => resolve('')),
  );
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
