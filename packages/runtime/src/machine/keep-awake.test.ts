import { expect, test, vi } from 'vitest';
import { read, temporaryFolder, write } from '../../test/project.ts';
import { keepAwake } from './keep-awake.ts';

test('on macOS alone, a stand-in caffeinate is tied to our process', async () => {
  const bin = temporaryFolder();
  write(bin, { caffeinate: `#!/bin/sh\necho "$*" >> ${bin}/calls` });
  keepAwake({ PATH: bin }, 'linux');
  keepAwake({ PATH: bin }, 'darwin');
  await vi.waitUntil(() => read(bin, 'calls'), { timeout: 60_000 });
  expect(read(bin, 'calls')).toBe(`-i -w ${process.pid}\n`);
});
