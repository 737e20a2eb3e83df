import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import base from '../../../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['packages/agent-loop/suites/kill/*.test.ts'],
    maxConcurrency: Math.min(availableParallelism() + 1, 6),
  },
});
