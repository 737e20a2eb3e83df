import { defineConfig } from 'vitest/config';
import base from '../../../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['packages/agent-loop/suites/gitea/*.test.ts'],
    globalSetup: ['packages/agent-loop/suites/gitea/support/server.ts'],
    isolate: false,
    // A test mostly waits, for the server or for its clock's next second.
    sequence: { concurrent: true },
    maxConcurrency: 8,
    testTimeout: 900_000,
  },
});
