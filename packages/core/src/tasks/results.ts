import type * as z from 'zod';
import type { Brief, Task } from '../model/brief.ts';
import type { TaskDefinition } from './task.ts';
import { TASKS } from './tasks.ts';

/** Far above a real result, which has to fit in a comment. */
export const MAX_RESULT_BYTES = 1_000_000;

type ResultSchemas = { [Name in Task]: (typeof TASKS)[Name]['result'] };

export const RESULT_SCHEMAS = Object.fromEntries(
  Object.entries(TASKS).map(([name, task]) => [name, task.result]),
) as ResultSchemas;

export type ResultOf<Name extends Task> = z.infer<ResultSchemas[Name]>;

/** A checked result, tagged with the task that it answers. */
export type TaskResult = { [Name in Task]: { task: Name; result: ResultOf<Name> } }[Task];

const KEYWORD_FIELDS = ['outcome', 'verdict', 'basis'];

/** Models write a verdict as the ledger shows it, `FIX`, and `""` for no basis. */
function withPlainKeywords(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const fields = Object.entries(value).map(([key, field]) => {
    if (key === 'verdicts' && Array.isArray(field)) return [key, field.map(withPlainKeywords)];
    const isKeyword = KEYWORD_FIELDS.includes(key) && typeof field === 'string';
    return [key, isKeyword ? field.trim().toLowerCase() || null : field];
  });
  return Object.fromEntries(fields);
}

export function parseResult(task: Task, value: unknown): TaskResult | { problem: string } {
  const parsed = RESULT_SCHEMAS[task].safeParse(withPlainKeywords(value));
  if (parsed.success) return { task, result: parsed.data } as TaskResult;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map((issue) => `${issue.path.join('.') || 'result'}: ${issue.message}`);
  return { problem: `not a valid ${task} result (${problems.join('; ')})` };
}

/** The result, if it is well formed and answers the brief. */
export function readResult(brief: Brief, value: unknown): TaskResult | { problem: string } {
  const parsed = parseResult(brief.task, value);
  if ('problem' in parsed) return parsed;
  const task: TaskDefinition = TASKS[brief.task];
  const problem = task.check?.(parsed.result, brief);
  return problem ? { problem } : parsed;
}
