// What the results of several tasks share, and what the rules read of them.
import * as z from 'zod';

export const wordsSchema = z.string().trim().min(1);
export const idSchema = z.union([z.string(), z.number()]).transform(String);

/** Models write `null` for a field that they leave out. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** They also write an empty string for it. */
export const optionalWordsSchema = z
  .string()
  .nullable()
  .transform((value) => value?.trim() || undefined)
  .optional();

export const notesSchema = optional(z.array(wordsSchema));

export const criterionSchema = z.object({
  criterion: wordsSchema,
  evidence: wordsSchema,
  derived: optional(z.boolean()),
  /** A command that passes with the change and fails without it. */
  check: optionalWordsSchema,
  /** The check guards behaviour that must stay, so it passes without the change too. */
  keeps: optional(z.boolean()),
});

/** Of `"12-14"` the first line counts. What names no line costs a finding its place, and nothing more. */
const lineSchema = z
  .union([z.number(), z.string()])
  .nullable()
  .transform((value) => Number(/^\s*L?(\d{1,9})(?![\d.])/i.exec(String(value))?.[1]) || undefined)
  .optional();

export const reviewFindingSchema = z.object({
  title: wordsSchema,
  evidence: wordsSchema,
  fix: optional(z.string()),
  /** Where the fault is, in the head's version of the file. */
  path: optionalWordsSchema,
  line: lineSchema,
  /** A command that fails because of the fault, and the files that the reviewer wrote for it. */
  repro: optional(z.object({ command: wordsSchema, files: notesSchema })),
});

export const questionSchema = z.object({
  outcome: z.literal('question'),
  question: wordsSchema,
  context: z.string(),
  replyWith: z.union([
    wordsSchema,
    z
      .array(wordsSchema)
      .min(1)
      .transform((replies) => replies.join(' or ')),
  ]),
});

export const blockedSchema = z.object({ outcome: z.literal('blocked'), reason: wordsSchema });

export const givenVerdictSchema = z.object({
  id: idSchema,
  verdict: z.enum(['fix', 'rejected', 'deferred', 'escalate']),
  basis: optional(z.enum(['fact', 'reachability', 'user'])),
  evidence: optional(z.string()),
});

export const fixReportSchema = z.object({
  files: z.array(wordsSchema),
  fixes: optional(
    z.array(z.object({ id: idSchema, files: z.array(wordsSchema), note: optional(z.string()) })),
  ),
});

export type Criterion = z.infer<typeof criterionSchema>;
export type ReviewFinding = z.infer<typeof reviewFindingSchema>;
export type Question = z.infer<typeof questionSchema>;
