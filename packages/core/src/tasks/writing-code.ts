// What the tasks that change code have in common.

export const TESTING = `- Give every criterion a test that the project's CI really runs, and every bug a regression test. Feed parsers hostile input.
- Give each criterion a \`check\`: a command that runs its test from the project's root. Code runs it in clean checkouts, where it must pass with your change and fail without it. Add \`"keeps":true\` where it guards behaviour that must stay. In a later turn, leave \`criteria\` out to keep them, or give them all again.
- Never skip, delete or weaken a test, a lint rule or a CI job to get to green.
- Run the project's checks yourself before you finish. They run again after you, and a failure comes back to you.`;

export const COMMIT_MESSAGE =
  '- Write `commitMessage` as this project does: see its rules and `git log`. Its commit hooks will judge it.';

export const CRITERIA_EXAMPLE =
  '"criteria":[{"criterion":"…","evidence":"path/to/file::test name","check":"command"}]';
