/** What `npm test` leaves to `npm run test:long`. One end-to-end file of each loop stays behind. */
export const LONG_TESTS = [
  '{agents,base,open-agent,overnight,proof,released,size}/*',
  'run/!(main-path)',
  'greploop/!(fixes)',
  'pr-review/!(one-job)',
  'review-bots/rounds',
  'github/{in-a-run,rate-limits}',
  '{fifth-adapter,library}',
].map((pattern) => `packages/agent-loop/test/${pattern}.test.ts`);
