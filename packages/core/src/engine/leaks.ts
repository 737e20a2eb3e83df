import type { Brief } from '../model/brief.ts';
import type { LeakScanner } from '../ports/machine.ts';
import type { TaskResult } from '../tasks/results.ts';

/** A result's words get posted, so one that leaks goes back to the agent, who can reword it. */
export async function refuseLeaks(
  { result }: TaskResult,
  brief: Brief,
  scanner: LeakScanner,
): Promise<string | null> {
  const texts = textsOf(result);
  // The agent meant to send a file's content, and sent only its name.
  const fileName = texts.find((text) => /^@[~.]*\/\S+$|^@\S+\.(md|txt|json)$/.test(text));
  if (fileName) return `the ${brief.task} result holds a bare @path: write the text itself`;
  const leaks = await scanner.scan(texts.join('\n'));
  if (leaks.length === 0) return null;
  return `the ${brief.task} result cannot be posted (${leaks.join('; ')}): leave that out, and write paths relative to the repository`;
}

function textsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsOf) : [];
}
