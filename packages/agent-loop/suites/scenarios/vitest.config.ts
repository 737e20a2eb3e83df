import { defineConfig } from 'vitest/config';
import base from '../../../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: ['packages/agent-loop/suites/scenarios/*.test.ts'], maxConcurrency: 3 },
});
