import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';
import { quickTests } from './quick-tests.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: quickTests(),
    setupFiles: ['scripts/no-processes.ts'],
    // `npm test` stops a run after every write, and this after every fifth.
    env: { ONE_IN: '5' },
    experimental: { fsModuleCache: true },
  },
});
