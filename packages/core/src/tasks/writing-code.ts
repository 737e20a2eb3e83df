// What the tasks that change code have in common.

export const TESTING = `- Give every criterion a test that the project's CI really runs, and every bug a regression test. Feed parsers hostile input. Where it is cheap, break the code once to see the test fail.
- Never skip, delete or weaken a test, a lint rule or a CI job to get to green.
- Run the project's checks yourself before you finish. They run again after you, and a failure comes back to you.`;

export const COMMIT_MESSAGE =
  '- Write `commitMessage` as this project does: see its rules and `git log`. Its commit hooks will judge it.';

export const CRITERIA_EXAMPLE = '"criteria":[{"criterion":"…","evidence":"path/to/file::test name"}]';
