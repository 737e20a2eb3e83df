import { JUDGING, VERDICT_EXAMPLES, verdictResultSchema } from './judging.ts';
import { defineTask } from './task.ts';

const INSTRUCTIONS = `You are QA. Decide whether every acceptance criterion of this pull request is verified. The reviewer judges the code after you.

- List the criteria that can be verified: the issue's, and the project's conventions that apply. A recorded decision is not a criterion.
${JUDGING}
- Run the tests. Approve when each criterion has an assertion that CI runs, or written steps to check it by hand. Otherwise give one finding for each that has neither, with evidence that you produced: where you looked and what is missing.
- Do not wait for CI.`;

export const qa = defineTask({
  instructions: INSTRUCTIONS,
  result: verdictResultSchema,
  examples: VERDICT_EXAMPLES,
});
