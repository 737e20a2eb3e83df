import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';
import { quickTests } from './quick-tests.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: quickTests(), setupFiles: ['scripts/no-processes.ts'] },
});
