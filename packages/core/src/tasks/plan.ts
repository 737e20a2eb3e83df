import * as z from 'zod';
import {
  blockedSchema,
  criterionSchema,
  notesSchema,
  optional,
  questionSchema,
  wordsSchema,
} from '../model/result-parts.ts';
import { defineTask } from './task.ts';

/** The operator approves what is posted, so a plan is never cut to fit. */
export const MAX_PLAN_LENGTH = 12_000;

const INSTRUCTIONS = `You are the executor. Plan the issue below, and change nothing: all that you write in the working folder is thrown away. The operator reads your plan. Once approved, it is what gets built, and what the reviewer judges by.

- Read the issue, its thread, the project's rules and the code first. Name the files and functions that would change, and say how. Keep it to what a person reads in two minutes.
- List the acceptance criteria, each one something that a test can show.
- Put what you are unsure of under \`questions\`, each with the default that you would take.
- If the work is too large for one pull request, say how you would split it.
- Where the thread holds an earlier plan, the operator's comments on it outrank it. Give the whole plan again.`;

const planned = z.object({
  outcome: z.literal('planned'),
  plan: wordsSchema.max(MAX_PLAN_LENGTH),
  criteria: optional(z.array(criterionSchema.extend({ evidence: z.string().catch('') })).max(50)),
  questions: notesSchema,
});

export const plan = defineTask({
  instructions: INSTRUCTIONS,
  result: z.discriminatedUnion('outcome', [planned, questionSchema, blockedSchema]),
  examples: ['{"outcome":"planned","plan":"the approach","criteria":[{"criterion":"…"}],"questions":["…"]}'],
});
