// What the tasks that give a verdict have in common.
import * as z from 'zod';
import {
  blockedSchema,
  criterionSchema,
  notesSchema,
  questionSchema,
  reviewFindingSchema,
  wordsSchema,
} from '../model/result-parts.ts';
import { CRITERIA_EXAMPLE } from './writing-code.ts';

export const JUDGING = `- The working folder is a clean checkout of the head. The pull request's block has the command that shows the change. Write any probe you like: all that you change here is thrown away.
- A green suite and the executor's own table are claims, not evidence. For each criterion, open the test, see that it tests that behaviour, and see that CI or the project's commands run it. Name it as \`file::test name\`. Where code has run no check for it, give a \`check\`: a command of the head that fails without the change, or with \`"keeps":true\` passes on both sides.
- Give each finding the \`path\` and \`line\` of its fault in the head, a changed line if you can.
- Give each finding that you can a \`repro\`: a command that fails because of the fault, and the test files that you wrote for it. Code runs it on a clean head, and again after the fix.
- Where the issue has no criteria, or there is no issue, judge by what the issue or the description asks for.
- What only a person can check goes under \`beforeMerge\`, with steps and the result to expect. It never blocks and is never a question.
- If you could not run the tests, do not approve: answer \`blocked\`, and say what stopped you.`;

export const verdictResultSchema = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('approve'),
    summary: wordsSchema,
    criteria: z.array(criterionSchema),
    beforeMerge: notesSchema,
  }),
  z.object({ outcome: z.literal('findings'), findings: z.array(reviewFindingSchema).min(1) }),
  questionSchema,
  blockedSchema,
]);

export const VERDICT_EXAMPLES = [
  `{"outcome":"approve","summary":"one line of evidence",${CRITERIA_EXAMPLE},"beforeMerge":["criterion — steps; expect result"]}`,
  '{"outcome":"findings","findings":[{"title":"what is wrong","path":"…","line":1,"evidence":"what you ran or read, and what it showed","fix":"…","repro":{"command":"…","files":["path"]}}]}',
];
