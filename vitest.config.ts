import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['@agent-loop/source', 'node'] } },
  test: {
    include: ['{packages,adapters}/*/{src,test}/**/*.test.ts'],
    // No test is timed: these only end one that hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
