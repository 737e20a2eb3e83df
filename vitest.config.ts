import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['@agent-loop/source', 'node'] } },
  test: {
    include: ['{packages,adapters}/*/{src,test}/**/*.test.ts'],
    // The default leaves a core idle, and most tests spend part of their time waiting for a process.
    maxWorkers: '100%',
    // No test is timed: these only end one that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
