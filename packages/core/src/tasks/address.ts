import * as z from 'zod';
import {
  blockedSchema,
  criterionSchema,
  idSchema,
  optional,
  optionalWordsSchema,
  questionSchema,
  wordsSchema,
} from '../model/result-parts.ts';
import { defineTask } from './task.ts';
import { COMMIT_MESSAGE, TESTING } from './writing-code.ts';

const INSTRUCTIONS = `You are the executor. The working folder holds your pull request. Settle every item below whose title starts with "Open", all in this one turn. The other blocks are background.

- A finding: reproduce it first, then fix its cause. If it is wrong, change nothing and put the evidence in your summary; the reviewer will look again.
- The operator's text: do what it asks, or answer it in your summary. It outranks the issue.
- An inline thread: give each one entry in \`replies\`, under its id, with the fix or the evidence.
- A failing check: read its log and fix the cause. List it under \`flakes\` only with evidence that this change cannot have caused it; it is then rerun, once.
- A conflict: the merge has been started for you. Resolve each file so that the intent of both sides survives, and leave no markers. Do not abort it or rebase.
${TESTING}
- Your summary is the answer that everybody reads: one line for each item, with what you changed or why you did not.
${COMMIT_MESSAGE} Where the pull request's title, summary or criteria are no longer true, add a new \`title\`, \`description\` or \`criteria\`, whole.`;

const done = z.object({
  outcome: z.literal('done'),
  summary: wordsSchema,
  title: optionalWordsSchema,
  /** Replaces the pull request's summary. */
  description: optionalWordsSchema,
  commitMessage: optionalWordsSchema,
  criteria: optional(z.array(criterionSchema)),
  replies: optional(z.array(z.object({ id: idSchema, text: wordsSchema }))),
  flakes: optional(z.array(z.object({ check: wordsSchema, evidence: wordsSchema }))),
});

export const address = defineTask({
  instructions: INSTRUCTIONS,
  result: z.discriminatedUnion('outcome', [done, questionSchema, blockedSchema]),
  examples: [
    '{"outcome":"done","commitMessage":"…","summary":"what you did about each item","replies":[{"id":123,"text":"…"}],"flakes":[{"check":"name","evidence":"…"}]}',
  ],
  check(result, { threads = [] }) {
    if (result.outcome !== 'done') return null;
    const replied = new Set(result.replies?.map((reply) => reply.id));
    const missing = threads.map(({ id }) => id).filter((id) => !replied.has(String(id)));
    return missing.length === 0 ? null : `replies has no entry for the inline threads ${missing.join(', ')}`;
  },
});
