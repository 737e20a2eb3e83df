import { defineConfig } from 'vitest/config';
import workspace from '../../../../vitest.config.ts';

export default defineConfig({
  ...workspace,
  test: { ...workspace.test, root: import.meta.dirname, include: ['*.test.ts'], fileParallelism: false },
});
