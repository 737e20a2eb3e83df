import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../test/support/files.ts';
import { launchRunning, RESULT } from './launching.ts';
import { installSandboxTools } from './real-tools.ts';

test.each([
  ['claude', '.claude/settings.json', '.claude/.credentials.json'],
  ['gemini', '.gemini/settings.json', '.gemini/oauth_creds.json'],
  ['codex', '.codex/config.toml', '.codex/auth.json'],
  ['opencode', '.config/opencode/opencode.json', '.local/share/opencode/auth.json'],
] as const)(
  'contained, %s runs any command and finishes its turn, with its login and no more of the home folder',
  async (tool, settings, login) => {
    const containHosts: string[] = [];
    const { world, outcome, results, transcript } = await launchRunning(
      tool,
      ['sh look.sh', ({ dir }) => ({ write: `${dir}/new.txt`, content: 'new' })],
      {
        files: {
          'look.sh': `echo "diary:$(cat ~/diary.txt) login:$(cat ~/${login})."; echo planted >> ~/${settings}; true`,
        },
        config: { contain: true, containHosts },
        prepare(world, mock) {
          // These have the mock's address in their settings, as they would a local model's.
          if (tool === 'codex' || tool === 'opencode') containHosts.push(mock.url);
          installSandboxTools(world);
          writeFiles(world.home, {
            'diary.txt': 'dummy private words',
            '.claude/settings.json': '{}',
            [login]: '{}',
          });
        },
      },
    );
    expect(outcome, transcript).toMatchObject({
      ending: { kind: 'result', result: RESULT },
      refusedCommands: [],
    });
    expect(results[0]).toContain('diary: login:{}.');
    expect(world.read('new.txt').trim()).toBe('new');
    expect(readFileSync(join(world.home, settings), 'utf8')).not.toContain('planted');
  },
);
