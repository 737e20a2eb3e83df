import { JUDGING, VERDICT_EXAMPLES, verdictResultSchema } from './judging.ts';
import { defineTask } from './task.ts';

const INSTRUCTIONS = `You are the reviewer. Decide whether this pull request does what its issue asks, correctly. The operator merges on your word, and may not read the code.

${JUDGING}
- Run the tests. Then try to break the code with edge cases, bad input and its callers.
- Report only what you can show. Each finding needs evidence that you produced in this turn: a command and its output, or the lines and the input that fails. Drop any suspicion that you cannot demonstrate, and all matters of taste. A criterion without a test is a finding.
- Report everything at once. After an earlier review, check each earlier finding and the executor's answer to it, then what has changed since. Do not go looking for new minor remarks.
- Judge the executor's decisions yourself, and look hard at each flagged change: weaker tests or checks need a reason in the issue.
- Before you blame the change for a failure, see whether the base has it too. If so, it is a finding only where the issue asks for its fix; else mention it in your summary. Do not wait for CI.`;

export const review = defineTask({
  instructions: INSTRUCTIONS,
  result: verdictResultSchema,
  examples: VERDICT_EXAMPLES,
});
