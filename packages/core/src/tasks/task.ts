import type * as z from 'zod';
import type { Brief } from '../model/brief.ts';

/** One kind of turn. Its instructions leave bookkeeping out on purpose: code does that. */
export interface TaskDefinition<Schema extends z.ZodType = z.ZodType> {
  instructions: string;
  /** Every task may also end in a question, or blocked. */
  result: Schema;
  /** One for each outcome of its own, as the prompt shows it. */
  examples: string[];
  /** Why a well-formed result does not answer this brief; null when it does. */
  check?(result: z.output<Schema>, brief: Brief): string | null;
}

export function defineTask<Schema extends z.ZodType>(task: TaskDefinition<Schema>): TaskDefinition<Schema> {
  return task;
}
