import { configDefaults, defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';
import { LONG_TESTS } from './long-tests.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, exclude: [...configDefaults.exclude, ...LONG_TESTS] },
});
