import * as z from 'zod';
import type { Task } from '../model/brief.ts';

/** Far above a real result, which has to fit in a comment. */
export const MAX_RESULT_BYTES = 1_000_000;

const text = z.string().trim().min(1);
const id = z.union([z.string(), z.number()]).transform(String);

/** Models write `null` for a field that they leave out. */
function optional<Schema extends z.ZodType>(schema: Schema) {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

const criterion = z.object({ criterion: text, evidence: text, derived: optional(z.boolean()) });
const notes = optional(z.array(text));

const question = z.object({
  outcome: z.literal('question'),
  question: text,
  context: z.string(),
  replyWith: z.union([
    text,
    z
      .array(text)
      .min(1)
      .transform((replies) => replies.join(' or ')),
  ]),
});
const blocked = z.object({ outcome: z.literal('blocked'), reason: text });

const implemented = z.object({
  outcome: z.literal('done'),
  summary: text,
  criteria: z.array(criterion),
  decisions: notes,
  limits: notes,
});
const addressed = z.object({
  outcome: z.literal('done'),
  summary: text,
  replies: optional(z.array(z.object({ id, text }))),
  flakes: optional(z.array(z.object({ check: text, evidence: text }))),
});
const approved = z.object({
  outcome: z.literal('approve'),
  summary: text,
  criteria: z.array(criterion),
  beforeMerge: notes,
});
const found = z.object({
  outcome: z.literal('findings'),
  findings: z.array(z.object({ title: text, evidence: text, fix: optional(z.string()) })).min(1),
});
const triaged = z.object({
  outcome: z.literal('triaged'),
  verdicts: z.array(
    z.object({
      id,
      verdict: z.enum(['fix', 'rejected', 'deferred', 'escalate']),
      basis: optional(z.enum(['fact', 'reachability', 'user'])),
      evidence: optional(z.string()),
    }),
  ),
});
const fixed = z.object({
  outcome: z.literal('done'),
  summary: text,
  files: z.array(text),
  fixes: optional(z.array(z.object({ id, files: z.array(text), note: optional(z.string()) }))),
});

const verdict = z.discriminatedUnion('outcome', [approved, found, question, blocked]);

export const RESULT_SCHEMAS = {
  implement: z.discriminatedUnion('outcome', [implemented, question, blocked]),
  address: z.discriminatedUnion('outcome', [addressed, question, blocked]),
  review: verdict,
  qa: verdict,
  triage: z.discriminatedUnion('outcome', [triaged, question, blocked]),
  fix: z.discriminatedUnion('outcome', [fixed, question, blocked]),
} as const satisfies Record<Task, z.ZodType>;

export type ResultOf<Name extends Task> = z.infer<(typeof RESULT_SCHEMAS)[Name]>;
export type Criterion = z.infer<typeof criterion>;
export type Question = z.infer<typeof question>;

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
