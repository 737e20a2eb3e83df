import * as z from 'zod';
import {
  blockedSchema,
  criterionSchema,
  notesSchema,
  optionalWordsSchema,
  questionSchema,
  wordsSchema,
} from '../model/result-parts.ts';
import { flawInParts, partsSchema } from '../rules/proposals/parts.ts';
import { defineTask } from './task.ts';
import { COMMIT_MESSAGE, CRITERIA_EXAMPLE, TESTING } from './writing-code.ts';

const INSTRUCTIONS = `You are the executor. Implement the issue below in the working folder. A reviewer will check each of its acceptance criteria against your tests.

- Read the issue, its thread and the project's rules first. A decision recorded there stands. The folder may hold work from an earlier turn: look at \`git status\` and \`git log\`, and build on it.
- Where the issue states no criteria, derive them from what it asks for and add \`"derived":true\` to each.
- Make the smallest change that meets every criterion, in the style of the code around it. Add nothing that was not asked for.
${TESTING}
- Evidence is the test, as \`file::test name\`. Only for what no test can check, write \`by hand, before merge: steps; expect result\`. A check by hand never blocks you and is never a question.
- If nothing should change (it is already fixed, a duplicate, a question, or you cannot reproduce it), answer \`no-change\` with your evidence.
- If it is too large for one pull request that a person can review, write no code and answer \`split\`: at most ten issues, each whole in itself and with its criteria. \`dependsOn\` lists places in your list, from 0.
- Where the issue is silent, take the safe default and list it under \`decisions\`. List what you knowingly left under \`limits\`.
${COMMIT_MESSAGE} Give the pull request a \`title\` in the same style. Where the project has a pull request template, \`summary\` is that template, filled in.`;

const done = z.object({
  outcome: z.literal('done'),
  summary: wordsSchema,
  title: optionalWordsSchema,
  commitMessage: optionalWordsSchema,
  criteria: z.array(criterionSchema),
  decisions: notesSchema,
  limits: notesSchema,
});

const noChange = z.object({ outcome: z.literal('no-change'), summary: wordsSchema });
const split = z.object({ outcome: z.literal('split'), summary: wordsSchema, issues: partsSchema });

export const implement = defineTask({
  instructions: INSTRUCTIONS,
  result: z.discriminatedUnion('outcome', [done, noChange, split, questionSchema, blockedSchema]),
  examples: [
    `{"outcome":"done","title":"…","commitMessage":"…","summary":"what and why",${CRITERIA_EXAMPLE},"decisions":["…"],"limits":["…"]}`,
    '{"outcome":"no-change","summary":"why, with evidence"}',
    '{"outcome":"split","summary":"why","issues":[{"title":"…","body":"…","dependsOn":[]}]}',
  ],
  check(result, { isPart }) {
    if (result.outcome !== 'split') return null;
    return isPart
      ? 'this issue is a part of a split one, so it cannot be split again'
      : flawInParts(result.issues);
  },
});
