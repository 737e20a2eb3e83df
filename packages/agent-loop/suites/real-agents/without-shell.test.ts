import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchRunning, RESULT } from './launching.ts';
import { installSandboxTools } from './real-tools.ts';

test.each(['claude', 'gemini', 'codex', 'opencode'] as const)(
  "in a turn on a contributor's change, %s runs no command and still hands in its result",
  async (tool) => {
    const containHosts: string[] = [];
    const { world, outcome, transcript } = await launchRunning(tool, ['touch ran.txt'], {
      brief: { role: 'reviewer', task: 'review', withoutShell: true },
      closingWords: JSON.stringify(RESULT),
      config: { contain: true, containHosts },
      prepare(world, mock) {
        containHosts.push(mock.url);
        installSandboxTools(world);
      },
    });
    expect(existsSync(join(world.dir, 'ran.txt')), transcript).toBe(false);
    expect(outcome.ending, transcript).toEqual({ kind: 'result', result: RESULT });
  },
);
