import type * as z from 'zod';

/** The lines of a tool's output that are JSON of this shape. Tools mix other lines in. */
export function jsonLines<Event>(output: string, schema: z.ZodType<Event>): Event[] {
  return output.split('\n').flatMap((line) => {
    if (!line.trimStart().startsWith('{')) return [];
    try {
      return [schema.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}
